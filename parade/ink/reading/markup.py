"""XML within limits. The parser fetches no entities, and itself refuses those that multiply."""

from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, iterparse

from parade.ink.reading.limits import MAX_ELEMENTS, MAX_NESTING, MAX_XML, Unusable

TOO_DEEP = f"its groups are nested over {MAX_NESTING} deep. Ungroup some of them."
TOO_MANY = f"it has over {MAX_ELEMENTS:,} elements, copies included. Simplify it, or save it as PNG."


def parsed(content: bytes) -> Element:
    if len(content) > MAX_XML:
        raise Unusable(f"its XML is over {MAX_XML // 10**6} MB. Simplify it, or save it as PNG.")
    depth = count = 0
    try:
        for event, element in iterparse(BytesIO(content.lstrip()), ("start", "end")):
            root: Element = element
            depth += 1 if event == "start" else -1
            count += event == "start"
            if depth > MAX_NESTING or count > MAX_ELEMENTS:
                raise Unusable(TOO_DEEP if depth > MAX_NESTING else TOO_MANY)
    except ParseError as error:
        raise Unusable(f"its XML is faulty ({error}). Save it again.") from error
    return root
