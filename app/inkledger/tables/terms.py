"""The words by which headers and totals are recognised."""


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The column that is added to name each line's sheet.
SHEET = "Sheet"

PAY = _terms("salary salaries sal wage wages pay earnings compensation benefit benefits cost costs")
MONEY = PAY | _terms("""
    amount amounts amt total totals budget budgets budgeted bud actual actuals proposed adopted
    approved amended revised requested recommended estimated estimate projected forecast original
    expenditure expenditures expended expense expenses exp spent spending spend paid payment
    appropriation appropriations appropriated allocation allocated encumbered encumbrance
    encumbrances balance available remaining ytd mtd debit debits credit credits dollars usd eur
    approp fytd base value net gross fringe fringes stipend overtime sum charge charges betrag
    montant importe
""")
FTE = _terms("fte ftes")
# Figures that are worked out from amounts, and that nobody adds up.
RATES = _terms("percent percentage pct rate ratio variance change difference diff per hourly")
COUNTS = _terms("""
    count qty quantity hours hrs days months units pupils students enrollment enrolment adm ada
    headcount positions price increase decrease confidence
""")
PERIODS = _terms("year yr fy sy period month quarter date")
RELATIVE = _terms("prior current next last this previous")
IDS = _terms("id code cd no num nbr number key ssn zip phone ref reference index")
CODES = IDS | _terms("""
    account acct object obj line item step grade level invoice check cheque po voucher vendor
    employee emp position job class type source string gl lane range row seq page
""")
# What lines are grouped by.
GROUPS = _terms("""
    fund school department dept location loc site building campus center centre unit function func
    program programme prog project grant organization organisation org orgn division category
    district area section group activity
""")
PLACES = _terms("fund school department dept location site building campus center centre")
# Columns that are blank because they do not apply, and not to save repeating the cell above.
OPTIONAL = _terms("""
    job position title role note notes comment comments memo remarks employee vendor payee name
    text extra grade flag status
""")
DESCRIPTIVE = GROUPS | _terms("""
    description desc descr title job position account object item text purpose role detail details
    vendor supplier memo note notes comment comments type classification narrative
""")
NAME_PARTS = _terms(
    "first last middle given family surname forename firstname lastname fname lname"
)
PEOPLE = _terms("""
    employee emp staff member person incumbent worker teacher principal manager supervisor contact
    owner requester requestor approver buyer payee student user holder cardholder legal preferred
""")
HEADERS = (
    MONEY | FTE | RATES | COUNTS | PERIODS | RELATIVE | CODES | DESCRIPTIVE | NAME_PARTS
) | _terms("""
    name sub subfund facility or of to and extra annual fiscal status use sharing reporting student
    operating pre k predicted answer review reviewed order final working used
""")
# Common in budget lines and rare in people's names.
LEDGER = (MONEY | GROUPS) | _terms("""
    teacher teachers principal aide aides assistant clerk secretary custodian custodial nurse
    counselor librarian coach director manager coordinator driver substitute substitutes staff
    supplies supply materials textbook textbooks books equipment services service travel insurance
    utilities electricity water gas fuel repair repairs maintenance instruction instructional
    education general special office food transportation software training fees dues rent rental
    retirement health social security library high elementary middle academy inc llc co company
    administration support technology athletics classified certified certificated professional
""")
TOTALS = _terms("total totals subtotal subtotals sum gesamt summe")
# What a total may be "of" without naming any group.
TOTALLED = (MONEY | GROUPS | TOTALS) | _terms("""
    grand sub overall all for of the and by report page funds schools departments accounts account
    programs functions objects object requirements operating general lines rows records result
    year fy items
""")
