"""The words that tables use, as patterns. Python's `re` and Arrow's RE2 both read them."""

GAP = (
    r"(?i)^(?:n/?a|n\.a\.?|<na>|[+-]?nan|nat|null|\(null\)|\\n|none|missing|k\.a\.|\?+|\*{2,}"
    r"|\.{1,3}|…|:|-{2,3}|#{3,}|#[^\d!?]{2,16}0?[!?]|#n/[adb]|#n\.[ab]\.?|#nv|#н/д|err:\d{3}"
    r"|-?1\.#(?:ind|qnan)0*|-?nan\(ind\)|: [a-z]{1,2})$"
)
# In a text column "Na" is sodium and "None" is a category.
GAP_LABELS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]

# Words that stand in place of a reading, and are hardly ever a name.
NO_READING = (
    r"(?i:^(?:n\.d\.?|n/d|bdl|blq|<\s*[a-z]+|not detected|trace|err|error|failed|lost|[-+]?inf)$)"
    r"|^ND$|\s\d+[.,]\d+$"
)

MINUS = "-−–‒‐‑—﹣"
COMMENT = r"^\s*#(?:\s+\S|#)"
# Lines of a preamble that can have as many cells as the table, but are no names.
DIRECTIVE = r"^@\w*(?:\s|$)|^\S+(?: \S+)? =(?: \S+)?$"
RULE = r"(?:[\s:+|]*[-=_─]{3}[-=_─:+|\s]*|```\w*\s*|\*{10,}\s*)"
NOTE = r"(?i)^\s*(?:[*†©#(\[]|(?:notes?|sources?|quelle|fuente|end)\b|[^\d:]+:(?:\s|$))"

CURRENCY = (
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫฿₱₦₴¢]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF"
    r"|BRL|MXN|ZAR|RUB|[Kk]r\.?|Fr\.|Rs\.?|zł|Kč|Ft|lei|руб\.?|円|元"
)

_SYMBOL = (
    r"(?:[pnuµμmcdhkMG]?(?:mol|Hz|Pa|bar|Wh|Ah|eV|Ohm|ohm|cal|rad|Bq|Sv|Gy|[mgslLAVWJNKSTΩ])"
    r"|[°º] ?[CF]?|℃|deg ?[CF]?|in|ft|yd|mi|lbs?|oz|psi|atm|mmHg|rpm|bpm|mph|kph|pp[mbt]|dBm?"
    r"|secs?|mins?|hrs?|h|d|days?|weeks?|months?|yrs?|years?|ha|t|[kKMGT]B|px|lux|lx|[NF]TU|PSU|psu|Nm)"
    r"(?:\^?-?[123]|⁻?[¹²³])?"
)
UNIT = rf"{_SYMBOL}(?:[/·* ]{_SYMBOL})*"
# A footnote sign, a statistics office's flag, or an uncertainty, after a number.
MARK = r"[*#†‡]{1,3}|(?:\[\w{1,4}\])+|\([A-Za-z]\)|(?<=\s)[bcefnpruz]{1,2}|(?:±|\+/-)\s*[\d.,]+"
DATE = (
    r"^\s*(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d{4}[- ]?[-QM]\d"
    r"|(?:\d\d?[- ])?[A-Za-z]{3,9}[- ](?:19|20)\d\d)"
)
TIME = r"^\d\d?:\d\d"

# What stands between the names and the data: units, types, or a logger's processing codes.
UNDER_A_NAME = (
    rf"[(\[<{{].*[)\]>}}]|(?:in )?(?:{UNIT}|{CURRENCY})|\w{{0,4}}[%‰°] ?\S{{0,6}}"
    rf"|\S{{1,6}}/\S{{1,6}}|[-–—#1CF]|1e-\d|TS|RN|[кмс]?[мгслВА]|шт\.?"
    r"|(?i:units?:?|einheit|anzahl|avg|smp|volts?|amps?|seconds?|minutes?|hours?|met(?:er|re)s?|grams?"
    r"|degrees?.*|celsius|kelvin|percent|counts|a\.?u\.?|n/?a|none|unitless|utc|dbar"
    r"|(?:yy|dd|mm|hh)[ymdhs:/. -]*|float\d*|double|int\d*|integer|numeric|string|text|\d+[sdn])"
)

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|totalt|totaux|total g[eé]n[eé]ral|sum|summe|somme"
    r"|suma|soma|somma|summa|gesamt(?:summe|ergebnis)?|zwischensumme|insgesamt|zusammen|ergebnis"
    r"|razem|ogółem|celkem|yhteensä|i alt|összesen|toplam|итого|всего|合計|合计|总计|總計|합계"
)
AVERAGE = (
    r"(?:overall |grand |weighted )?(?:mean|average|avg|median)(?: values?)?"
    r"|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|平均"
    r"|st(?:andar)?d\.? ?dev(?:iation)?|st\.? ?dev|standardabweichung|variance|minimum|maximum"
    r"|[eé]cart[- ]type|stabw|mean ?(?:±|\+/-) ?\w+"
)
# These are also names of people, states and cases, so alone they prove nothing.
STATISTIC = r"min|max|mw|sd|std|se|sem|cv|%? ?rsd|var|n|count|range|all|overall"

IDENTIFIER = (
    r"^(?:.* )?(?:id|ids|uid|uuid|identifier|idx|key|code|zip|zipcode|postcode|plz|fips|phone|isbn"
    r"|ean|sku|serial|rank|ranking|rang|platz|timestamp|epoch|datetime|date|datum|fecha|nr|no)$"
    r"|^(?:account|stn|station|dy|dd|hh|mo|doy)$"
    r"|^(?:id|rank) |^(?:row|obs|subj|subject|sample|patient|user|case|station|site|order|item"
    r"|customer|product|record|serial|run|batch|lot|part|trial|participant|account|month|week"
    r"|day|line|scan) ?(?:id|number|num|names?|index|#)$|^unnamed \d+$|^index level \d+$"
    r"|^(?:#|№|n°|nº|index|row|record|obs|seq|sn|s n|subject|participant|patient|sample|case|run"
    r"|trial|replicate|rep|batch|lot|number|num|nummer|month|monat|mois|week|day)$"
)
YEAR = r"year|\b(?:yr|yyyy)\b|jahr|ann[eé]e|a[ñn]o\b|anno|jaar|\bår\b|\brok\b|год|年"
