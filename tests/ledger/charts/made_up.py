"""Seeded ledgers: some that follow a built-in chart, and some that follow none."""

from functools import cache

import polars as pl

from inkledger.budget.taxonomy import CLASSES

# Lists that no built-in chart describes, each as its objects and its functions. Model-written.
FOREIGN = {
    "pennsylvania": (
        "111 Administrative Salaries; 121 Professional Educational Salaries; 122 Substitutes;"
        "151 Clerical Salaries; 181 Custodial Salaries; 191 Instructional Assistants;"
        "211 Medical Insurance; 212 Dental Insurance; 213 Life Insurance; 220 Social Security;"
        "230 Retirement; 250 Unemployment Compensation; 260 Workers Compensation;"
        "271 Self-Insured Medical; 322 Intermediate Unit Services; 329 Educational Services;"
        "424 Water and Sewage; 513 Contracted Carriers; 562 Charter Tuition; 580 Travel;"
        "610 General Supplies; 640 Books; 752 Capital Equipment; 810 Dues and Fees",
        "1110 Regular Programs; 1211 Life Skills Support; 1241 Learning Support; 1243 Gifted;"
        "2120 Guidance; 2250 School Library; 2271 Staff Development; 2310 Board;"
        "2360 Superintendent; 2380 Office of the Principal; 2440 Nursing; 2511 Fiscal Services;"
        "2620 Operation of Buildings; 2720 Vehicle Operation; 2818 Technology; 3210 Activities;"
        "3250 Athletics; 5110 Debt Service",
    ),
    "washington": (
        "2110 Certificated Salaries; 2120 Certificated Substitutes; 2130 Extra Time;"
        "2150 Supplemental Contracts; 3110 Classified Salaries; 3120 Classified Substitutes;"
        "4212 Health Insurance; 4222 Social Security; 4232 Retirement; 5610 General Supplies;"
        "5640 Books; 7340 Professional Services; 7622 Electricity; 8580 Travel; 9731 Machinery",
        "11 Board of Directors; 12 Superintendent; 13 Business Office; 14 Human Resources;"
        "21 Supervision; 22 Learning Resources; 23 Principal; 24 Guidance; 26 Health; 27 Teaching;"
        "28 Extracurricular; 31 Professional Development; 33 Curriculum; 44 Food Operations;"
        "52 Transportation; 63 Operation of Buildings; 65 Utilities; 72 Information Systems",
    ),
    "missouri": (
        "6111 Certificated Salaries; 6121 Substitute Teachers; 6131 Supplemental Pay;"
        "6151 Classified Salaries; 6211 Teacher Retirement; 6221 Non-Teacher Retirement;"
        "6231 Social Security; 6232 Medicare; 6241 Employee Insurance; 6311 Tuition;"
        "6319 Professional Services; 6332 Repairs; 6343 Travel; 6411 General Supplies;"
        "6431 Textbooks; 6441 Library Books; 6481 Electric; 6541 Equipment; 6611 Bond Principal",
        "1111 Elementary; 1131 Middle School; 1151 High School; 1221 Special Education;"
        "1411 Student Activities; 2122 Counseling; 2134 Nursing; 2222 Library; 2311 Board;"
        "2321 Superintendent; 2411 Principal; 2542 Care of Buildings; 2552 Transportation",
    ),
    "minnesota": (
        "110 Administration; 140 Licensed Classroom Teacher; 141 Classroom Aide; 145 Substitutes;"
        "170 Non-Instructional Support; 185 Other Pay; 210 FICA; 214 PERA; 218 TRA;"
        "220 Health Insurance; 230 Life Insurance; 235 Dental Insurance; 270 Workers Compensation;"
        "305 Consulting Fees; 320 Communication; 330 Utilities; 350 Repairs; 366 Travel;"
        "401 Non-Instructional Supplies; 430 Instructional Supplies; 460 Textbooks; 490 Food;"
        "530 Equipment; 710 Bond Principal; 720 Bond Interest; 820 Dues",
        "010 Board; 020 Superintendent; 050 School Administration; 110 Business; 201 Kindergarten;"
        "203 Elementary; 211 Secondary; 292 Athletics; 420 Special Education; 620 Library;"
        "710 Counseling; 720 Health; 760 Transportation; 770 Food Services; 810 Operations",
    ),
    "wisconsin": (
        "100 Salaries; 212 Retirement; 222 Social Security; 230 Life Insurance; 240 Health;"
        "310 Personal Services; 331 Gas for Heat; 336 Electricity; 341 Pupil Travel;"
        "342 Employee Travel; 411 General Supplies; 432 Library Books; 470 Textbooks;"
        "551 Equipment; 675 Bond Principal; 685 Bond Interest; 711 Liability Insurance;"
        "712 Property Insurance; 713 Workers Compensation; 730 Unemployment; 941 Dues",
        "110000 Undifferentiated; 122000 English; 124000 Mathematics; 158000 Special Education;"
        "213000 Guidance; 222000 Library; 231000 Board; 241000 Principal; 253000 Operation",
    ),
    "a charter school's bookkeeper": (
        "1100 Teacher Salaries; 1200 Aide Salaries; 1300 Office Salaries; 2100 Health Insurance;"
        "2200 Retirement; 4100 Textbooks; 4200 Library Books; 4300 Supplies; 5200 Travel;"
        "5400 Insurance; 8100 Building Repairs; 8200 Custodial Supplies; 9100 Athletics",
        "10 Lower School; 20 Upper School; 30 Office",
    ),
    "a small business": (
        "1000 Checking; 1200 Accounts Receivable; 2000 Accounts Payable; 4000 Tuition Income;"
        "5000 Salaries; 5100 Payroll Taxes; 5200 Benefits; 6000 Rent; 6100 Utilities;"
        "6200 Supplies; 6300 Textbooks; 6400 Insurance; 6500 Travel; 7000 Repairs; 8000 Interest",
        "100 Program; 200 Management; 300 Fundraising",
    ),
}


def pairs(text):
    return [item.strip().split(" ", 1) for item in text.split(";")]


def table(objects, functions, random, titled, agree=lambda one, other: True):
    """Each object charged to a function or two, that it agrees with if there is one."""
    rows = []
    for one in objects:
        suitable = [other for other in functions if agree(one[0], other[0])]
        rows.append((*one, *random.choice(suitable or functions)))
    for other in functions:
        suitable = [one for one in objects if agree(one[0], other[0])]
        rows.append((*random.choice(suitable or objects), *other))
    names = ["Object", "Object Title", "Function", "Function Title"]
    cells = pl.DataFrame(rows, schema=names, orient="row")
    return cells if titled else cells.select("Object", "Function")


def following(chart, random, size, titled):
    """A ledger of some of a chart's own codes."""

    def some(role, count):
        listed = [(entry.code, entry.title) for entry in chart.published[role].listed.values()]
        return random.sample(listed, min(count, len(listed)))

    @cache
    def allowed(role, code):
        return set(chart.account(role, code).classes.get("Function", CLASSES["Function"]))

    def agree(one, other):
        return allowed("object", one) & allowed("function", other)

    return table(some("object", size), some("function", size // 2), random, titled, agree)


def home_made(random):
    """Codes as people make them up: round numbers, with details counted on from some."""
    width = random.choice((3, 4))

    def codes(count):
        made = set()
        while len(made) < count:
            major = random.randint(1, 9) * 10 ** (width - 1)
            step = random.choice((1, 5, 10, 10, 10 ** (width - 2), 10 ** (width - 2)))
            made |= {major + step * n for n in range(random.randint(0, 1), random.randint(2, 6))}
        return [(str(code), "") for code in sorted(made)]

    return table(codes(random.randint(4, 60)), codes(random.randint(2, 20)), random, titled=False)


def cells_of(text):
    return pl.read_csv(text.encode(), infer_schema=False)
