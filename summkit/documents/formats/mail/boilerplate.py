"""Finding what stands around a sender's words: a gateway's banner, the greeting, the signature and a legal footer."""

import re
from itertools import groupby, pairwise

from summkit.text.document import PROSE, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.structure.line_roles import BULLET

Lines = list[tuple[Role, str]]
SIGNATURE_MARK = "-- "

_GREETING = re.compile(r"(?i:hi|hello|dear|hey|good (?:morning|afternoon|evening))\b[^.?]{0,40}[,!:]?|[^.?]{2,40},")
_FAREWELL = re.compile(
    r"(?:(?:best|kind|warm) )?(?:regards|wishes|best|cheers|(?:yours )?sincerely|yours \w+|(?:many )?thanks|--)[,!.]?",
    re.IGNORECASE,
)
_ITSELF = re.compile(
    r"""\b(?:this|these|diese[rs]?|ce|cet|cette|est[ea]|quest[oa]|deze|dit|denne|detta|denna)\s(?:\w+\s)?
        (?:e-?mail|mail|messag|communication|transmission|nachricht|courri[ea]l|correo|mensa|bericht|meddelande|besked)
    | ^\W*(?:caution|warning|attention|extern|notice|disclaimer|confidential|achtung|vorsicht|aviso|let\ op)
        \w*(?:\ \w+){0,2}\ ?[-:!\]*–]
    | [本此这]封?[邮郵メ]|このメール""",
    re.IGNORECASE | re.VERBOSE,
)
_SECRECY = "confiden|privileged|vertraulich|riservat|vertrouwelijk|fortrolig|konfidentiell"
# Each line is one thing that such notices say. The stems are English, German, French, Spanish, Italian, Portuguese,
# Dutch, Nordic, Chinese and Japanese.
_CLAIMS = [
    re.compile(rf"\b(?:{stems})|{others}", re.IGNORECASE)
    for stems, others in (
        (
            r"(?:from|originated) outside|outside (?:of|the|your|our)|external(?: (?:send|sour|e-?mail|addr)|\W\W)",
            "外部",
        ),
        (r"e[xk]s?tern(?!al)|estern|au(?:ß|ss)erhalb|extérieur|fuera|buiten|udenfor|utanför", "社外"),
        (
            r"(?:hyper)?links?\b|liens?\b|enlaces|attach|anh[aä]ng|anlagen|jointe|adjunt|allegat|bijlag|anex",
            "附件|添付",
        ),
        (r"sender|absender|expéditeur|remitente|mittente|remetente|a[fv]s[eä]nd|afzender", "发件人|送信者|送信元"),
        (r"caution|phishing|suspicious|careful|vorsicht|prudence|precaución", "钓鱼|不審"),
        (_SECRECY, "保密|机密|機密|秘密"),
        (r"recipient|addressee|intended|adressat|empfänger|destinat|geadresseerde|modtager|mottagare", "收件人|宛先"),
        (r"in error|by mistake|irrtümlich|par erreur|p[oe]r err|por engano|per abuis|ved en fejl", "误收|誤って"),
        (r"liab|responsib|haftung|responsab|aansprakelijk|prohibit|unauthori[sz]ed|unbefugt|interdit", "禁止"),
        (r"vir(?:us|en)|malware", "病毒|ウイルス"),
        (r"scanned|monitor|archived|gdpr|rgpd|dsgvo|2016/679|circular 230", "监控"),
        (r"(?:views|opinions) (?:or \w+ )?(?:expressed|presented)|(?:not )?necessarily|legal advice", "观点"),
    )
]
_STOCK = re.compile(
    r"""\W*(?:you\ don.t\ often\ get\ e-?mail|some\ people\ who\ received\ this|sent\ from\ my\ \w+|get\ outlook\ for
    | (?:please\ )?(?:consider|think\ of)\ the\ environment|you\ (?:are\ receiving|received)\ this\ .*because
    | to\ unsubscribe.*(?:click|visit|http|@)|(?:do\ not|don.t)\ (?:click|open)\ .*(?:links|attachments)\ .*unless\ you
    | sie\ erhalten\ nicht\ (?:oft|häufig)|vous\ n.obtenez\ pas\ souvent|no\ suele\ recibir|u\ ontvangt\ niet\ vaak
    | external(?:\ e-?mail|\ sender)?\W*$|report\ suspicious|\w+Banner(?:Start|End)$)
    | .{0,150}\bregistered\ (?:in\ [\w\ ]+\W+(?:with\ |under\ )?(?:company\ |registration\ )?(?:no|number)|office:)""",
    re.IGNORECASE | re.VERBOSE,
)
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Jj]e|[Jj]eg)\b")
_AFTERTHOUGHT = re.compile(r"P\.?P?\.?S\b|(?i:ps|btw|also|oh|by the way)\b|(?:\w+ ){0,2}\w+: (?:\S+ ){4}.*[.!?]$")
_SIGNATURE_WORDS = 9
_FIRMS = ("Ltd.", "Inc.", "Co.", "Corp.", "S.A.", "B.V.", "e.V.", "Ph.D.")


def with_boilerplate(lines: Lines) -> Lines:
    """Give that role to the lines before and after the sender's own words."""
    runs = groupby(range(len(lines)), key=lambda index: lines[index][0] in PROSE and bool(lines[index][1]))
    paragraphs = [list(run) for is_own, run in runs if is_own]
    texts = [line for _, line in lines]
    notices = {*_notices(paragraphs, texts, at_top=True), *_notices(paragraphs[::-1], texts, at_top=False)}
    paragraphs = [rest for each in paragraphs if (rest := [index for index in each if index not in notices])]
    marked = notices | _greeting_and_signature(paragraphs, texts)
    own = [index for each in paragraphs for index in each][:2]
    if len(own) == 2 and own[0] in marked and texts[own[0]].endswith(",") and texts[own[1]].split()[0].islower():
        # In German the first sentence goes on from the greeting, and without its capital it would count as a half.
        texts[own[1]] = texts[own[1]][0].upper() + texts[own[1]][1:]
    return [("boilerplate" if index in marked else role, texts[index]) for index, (role, _) in enumerate(lines)]


def _claims(text: str) -> int:
    return sum(bool(claim.search(text)) for claim in _CLAIMS)


def _notices(paragraphs: list[list[int]], texts: list[str], at_top: bool) -> list[int]:
    """Go inwards from one end for as long as paragraphs may belong to a notice, and return the lines up to the last."""
    found, passed = list[int](), list[int]()
    for paragraph in paragraphs:
        text = " ".join(texts[index] for index in paragraph)[:3000]
        claims = 0 if _PERSONAL.search(text) else _claims(text)
        is_legal = claims >= 4 and not at_top and re.search(_SECRECY, text, re.IGNORECASE)
        if is_legal or (claims >= 2 and _ITSELF.search(text)) or (len(text) < 400 and _STOCK.match(text)):
            notice = _extent(paragraph, texts)
            found += passed + notice
            if notice[-1 if at_top else 0] != paragraph[-1 if at_top else 0]:
                break
            passed = []
        elif not at_top and (claims or not ends_on_stop(text)):
            passed += paragraph
        else:
            break
    return found


def _extent(paragraph: list[int], texts: list[str]) -> list[int]:
    """Return the lines of the notice, which may have no blank line between it and the sender's words."""
    cuts = [place for place, index in enumerate(paragraph, start=1) if ends_on_stop(texts[index])]
    pieces = [paragraph[start:end] for start, end in pairwise([0, *cuts, len(paragraph)])]
    joined = (" ".join(texts[index] for index in piece) for piece in pieces)
    telling = [n for n, text in enumerate(joined) if _claims(text) or _ITSELF.search(text) or _STOCK.match(text)]
    return [index for piece in pieces[telling[0] : telling[-1] + 1] for index in piece] if telling else paragraph


def _greeting_and_signature(paragraphs: list[list[int]], texts: list[str]) -> set[int]:
    """Find the greeting, what follows "-- " or a farewell and a name, and short lines after the last sentence."""
    own = [index for paragraph in paragraphs for index in paragraph]
    found, signature = set[int](), False
    for index, (text, following) in zip(own[1:], pairwise([*(texts[n] for n in own[1:]), ""]), strict=True):
        named = len(following.split()) <= 5 and not following.endswith((".", "?", "!"))
        signature = signature and not (_AFTERTHOUGHT.match(text) and not (_claims(text) or _ITSELF.search(text)))
        if signature := signature or text == SIGNATURE_MARK or (named and bool(_FAREWELL.fullmatch(text))):
            found.add(index)
    if len(own) > 1 and _is_greeting(texts[own[0]], alone=len(paragraphs[0]) == 1):
        found.add(own[0])
    for place in range(len(paragraphs) - 1, 0, -1):
        if not all(_may_sign(texts[index]) for index in paragraphs[place]):
            break
        if ends_on_stop(texts[paragraphs[place - 1][-1]]):
            found.update(index for paragraph in paragraphs[place:] for index in paragraph)
            break
    return found


def _is_greeting(line: str, alone: bool) -> bool:
    words = line.split()
    if line.endswith(",") and not alone and len(words) > 3:  # The first line of a wrapped sentence.
        return False
    return bool(_GREETING.fullmatch(line)) or (alone and 1 < len(words) < 4 and words[-1].isalpha() and line.istitle())


def _may_sign(line: str) -> bool:
    """Tell whether it may be a farewell, a name, a post or an address, rather than a remark without its stop."""
    words = line.split()
    if len(words) > _SIGNATURE_WORDS or BULLET.match(line) or (ends_on_stop(line) and not line.endswith(_FIRMS)):
        return False
    return sum(word.islower() and word.isalpha() for word in words) < 3 and max(map(len, words)) < 50
