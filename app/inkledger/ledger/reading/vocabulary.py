"""The words of school accounting that the reader knows. The patterns suit Python and Polars."""

import re
from functools import lru_cache

from inkledger.text import words

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z]{2})")


def terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(4096)
def header_words(header: str) -> list[str]:
    """The words of `FY25BudgetAmt` or `Check #`, without numbers."""
    spaced = _CAMEL_CASE.sub(" ", header.replace("#", " no ").replace("%", " percent "))
    return [word for word in words(spaced) if not word.isdigit()]


def scenario_in(text: str) -> str:
    """The words of a text that say which money is meant, such as `revised budget`."""
    return " ".join(dict.fromkeys(word for word in header_words(text) if word in SCENARIOS))


def is_plain_amount(header: str) -> bool:
    """Whether a header says only that it holds the money: `Amount`, `FY25 Budget`, `Total Cost`."""
    return (AMOUNTS | SCENARIOS | TOTALS | YEARS).issuperset(header_words(header))


# What headers say.
SCENARIOS = terms("""
    budget budgets budgeted bud approp appropriation appropriations appropriated adopted approved
    proposed requested recommended original revised amended working final preliminary tentative
    estimate estimated projected projection forecast plan planned actual actuals expended spent
    ytd fytd mtd encumbrance encumbrances encumbered enc committed commitment commitments
    obligated prior previous current next last this
""")
AMOUNTS = terms("""
    amount amounts amt value dollars usd eur sum net cost costs expenditure expenditures expense
    expenses exp spending spend paid payment payments charge charges betrag montant importe
""")
DEBITS, CREDITS = terms("debit debits dr"), terms("credit credits cr")
TOTALS = terms("total totals subtotal subtotals")
PAY = terms("""
    salary salaries sal wage wages pay earnings compensation benefit benefits fringe fringes
    stipend stipends overtime base gross
""")
# Money that is worked out from other columns, and is the amount only if nothing else is.
DERIVED = terms("""
    balance bal available avail remaining unexpended unencumbered unspent variance change
    difference diff increase decrease inc dec over under running cumulative discount
""")
MONEY = SCENARIOS | AMOUNTS | DEBITS | CREDITS | TOTALS | PAY | DERIVED | terms("allocation")
FTE = terms("fte ftes")
RATES = terms("""
    percent percentage pct rate ratio per hourly share average avg efficiency index score rank
    latitude longitude lat lon distance miles enrollment enrolment adm ada headcount membership
    confidence price sq sqft
""")
COUNTS = terms("count qty quantity hours hrs days months units pupils students positions")
YEARS = terms("year yr fy sy fiscalyear schoolyear")
IDS = terms("id code cd no num nbr number key ssn zip phone ref reference seq")
CODES = IDS | terms("""
    account acct object obj line item step grade level invoice check cheque po voucher vendor
    employee emp position job class type source string gl lane range row page period month quarter
    date fund fnd school department dept location loc site building campus center centre unit
    function func program prog project grant organization org orgn division category district
    resource goal journal batch document doc warrant receipt
""")
PEOPLE = terms("""
    employee emp staff member person incumbent worker teacher principal manager supervisor contact
    owner requester requestor approver buyer student user holder cardholder legal preferred first
    last middle given family surname forename firstname lastname fname lname
""")
# A check's or an invoice's amount may be printed again on each of its lines.
PAYMENTS, INVOICES = terms("check cheque po order warrant"), terms("invoice inv voucher document")
DOCUMENTS = PAYMENTS | INVOICES
ADDRESSES = terms("address addr street city zip email phone url website")
HEADERS = MONEY | FTE | RATES | COUNTS | YEARS | CODES
HEADERS |= terms("description desc title name text memo notes purpose payee")

# What cells say.
FIGURE = (
    r"^[-+(<\u2212]?\s*(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR)?\s*[-(]?\s*"
    r"(?:[.,]?\d[\d.,'\s]*(?:[Ee][-+]?\d+)?|[-\u2013\u2014])\s*[-)>%*€$£]*\s*(?:CR|DR|USD|EUR)?$"
)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:y|ch|il|e|st|ber|t))?"
MONTH_HEADER = rf"(?i)^(?:{MONTH}|Q[1-4]|\d\d?/\d\d?/|\d{{4}}-\d\d-)(?:\b|\d)"
DATE = (
    r"(?i)^(?:(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|(?:\d\d?[- ])?{MONTH}\.?[- ](?:\d\d?,? )?\d{{2,4}})"
    r"(?:[ T]\d\d?:\d\d.*)?|\d\d?:\d\d.{0,6})$"
)
YEAR = r"(?i)^(?:(?:[FS]Y|fiscal year) ?'?(?:19|20)?|19|20)\d\d(?: ?[-/\u2013] ?(?:19|20)?\d\d)?$"
SCHOOL = (
    r"(?i)\b(?:school|elementary|elem|middle|high|academy|primary|junior|intermediate|[ehm]s)\b"
)
# What money is spent on.
SPENT_ON = (
    r"(?i)\b(?:salar|wage|payroll|benefit|fringe|stipend|overtime|retirement|pension|insurance"
    r"|suppl|material|textbook|book|equipment|furniture|software|technolog|travel|utilit|electric"
    r"|fuel|repair|maint|instruction|educat|transport|food|administrat|support|operation|custod"
    r"|teacher|principal|librar|aide|nurse|counsel|substitute|purchased|contracted|services"
    r"|capital|debt|athletic|postage|printing|dues|training|facilit|personnel|clerk)"
)
SUMMARY = r"(?i)\b(?:summary|recap\w*|totals by)\b"
SUMS_UP = (
    rf"{SUMMARY}|\b(?:(?:sub)?totals?|consolidated|combined|overview|roll.?up|pivot)\b"
    r"|^all(?: \w+s| data)?$"
)
ALL_SPENDING = r"(?i)^\W*(?:grand total|total (?:operating )?(?:expenditures|expenses|budget))\W*$"
