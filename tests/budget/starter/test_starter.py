import shutil
from dataclasses import asdict

import numpy as np
import pytest

from inkledger.budget.built_in import shipped_version
from inkledger.budget.convention import PAY, Conventional
from inkledger.budget.model.features import Lines
from inkledger.budget.roles import row_of
from inkledger.budget.starter.building import StarterHyperparameters, fingerprint, fit_starter
from inkledger.budget.starter.generate import generate_examples, generate_rows
from inkledger.budget.starter.vocabulary import FOLDER, PARTS, VocabularyError, load_vocabulary
from inkledger.budget.taxonomy import CLASSES, STANDARD
from inkledger.progress import silent

FINANCE = "Finance, Budget, Purchasing & Distribution"
MATERIALS = "Instructional Materials & Supplies"
TECHNOLOGY = "Data Processing & Information Services"
CLERK = "Sec/Clerk/Other Admin"

# Model-labelled. A class that several labels share is asked of the first that has it.
PLAIN_LINES = {
    "Grade 3 Teacher | Salaries": ["Teacher Compensation", "Teacher", "Base Salary/Compensation"],
    "TCHR SPED | LIC SALARIES": ["Teacher Compensation", "Special Education"],
    "ESL Teacher | Health Insurance": ["Teacher Compensation", "Benefits", "ELL"],
    "Gifted and Talented | Teacher": ["Teacher Compensation", "Gifted"],
    "Title I | Instructional Aide": ["Aides Compensation", "TA", "Poverty"],
    "Preschool Teacher | Head Start": ["Teacher Compensation", "PreK"],
    "Substitute Teacher | Daily Substitutes": ["Substitute Compensation", "Substitute"],
    "RESOURCE ROOM/SPED | CLASS SALARIES": ["Aides Compensation", "Special Education"],
    "HS INSTR/MATH | SOC SEC ADMIN": ["Teacher Compensation", "Benefits"],
    "HS EXTRACUR/VB | WRKRS COMP": ["Enrichment", "Benefits"],
    "HEALTH SRV | PERS UAL": ["Physical Health & Services", "Benefits"],
    "TECH SRV | CONSUMB SUP MAT": [TECHNOLOGY, "Supplies/Materials"],
    "OFFICE PRINC | CLASS SALARIES": ["School Administration", CLERK],
    "OFFICE SUPT | TRAVEL": ["Governance", "Travel & Conferences", "Leadership & Management"],
    "INST STAFF TRAINING SV | Stipends": ["Professional Development", "Other Compensation/Stipend"],
    "High School Instruction | Textbooks": [MATERIALS, "Supplies/Materials"],
    "Lincoln Elementary | Principal": ["School Administration", "Principal", "School Reported"],
    "Asst Principal": ["School Administration", "Vice Principal"],
    "Guidance Counselor": ["Career & Academic Counseling", "Guidance Counselor"],
    "School Social Worker": ["Social & Emotional", "Social Worker"],
    "School Nurse": ["Physical Health & Services", "Nurse"],
    "Speech Language Pathologist": ["Speech Therapist", "Special Education"],
    "Media Specialist": ["Library & Media", "Librarian"],
    "Literacy Coach": ["Professional Development", "Instructional Coach"],
    "Head Football Coach | Supplement": ["Enrichment", "Club Advisor/Coach"],
    "Summer School | Teacher | Extra Duty Pay": ["Extended Time & Tutoring"],
    "Parent Liaison": ["Parent & Community Relations"],
    "Custodian | Overtime": ["Facilities & Maintenance", "Custodian", "O&M"],
    "Operation of Plant | Electricity": ["Utilities", "Rent/Utilities"],
    "Pupil Transportation | Diesel Fuel": ["Student Transportation", "Supplies/Materials"],
    "Child Nutrition | Cook": ["Food Services"],
    "School Security Officer": ["Security & Safety", "School Monitor/Security"],
    "Fiscal Services | Audit Services": [FINANCE, "Contracted Services"],
    "Talent Office | Ex Dir": ["Human Resources", "(Exec) Director", "Non-School"],
    "Board of Education | Attorney Fees": ["Legal", "Contracted Services"],
    "Property Insurance": ["Insurance"],
    "Debt Service | Redemption of Principal": ["Non-Operating"],
    "Capital Projects Fund | Construction Services": ["Non-Operating"],
    "Adult Basic Education | Instructor": ["Operating, Not PreK-12"],
}

SERVICES, SUPPLIES = "Contracted Services", "Supplies/Materials"
# Model-labelled lines by role, as ledger work reads them.
LEDGER_LINES = [
    ({"vendor": "EXAMPLE TRUST BANK N.A.", "description": "PRINCIPAL"}, "Non-Operating"),
    ({"fund": "2019 REFUNDING SERIES A", "description": "PRINCIPAL"}, "Non-Operating"),
    ({"object": "Principal", "function": "Debt Service"}, "Non-Operating"),
    ({"job": "Principal", "place": "Bond Elementary"}, "Principal"),
    ({"vendor": "EXAMPLE EDUC SERV ASSN", "description": "OCT PREMIUM"}, "Benefits"),
    ({"vendor": "EXAMPLE BUS LINES INC", "description": "GEN ED"}, SERVICES),
    ({"vendor": "EXAMPLE COACH INC", "description": "PUPIL TRANSPORTATION OCTOBER"}, SERVICES),
    (
        {"vendor": "EXAMPLE COMPUTER INC", "description": "12.9-inch iPad Pro"},
        "Equipment & Equipment Lease",
    ),
    ({"vendor": "Helping Hands LLC", "description": "Speech therapist"}, SERVICES),
    ({"vendor": "Payroll", "description": "Teacher salaries"}, "Base Salary/Compensation"),
    ({"vendor": "Quimby Painting Inc", "fund": "General"}, "Facilities & Maintenance"),
    ({"description": "High School Departments | MATH | WHOLE CLASS"}, "Teacher Compensation"),
    ({"function": "High School Departments | SOCIAL STUDIES"}, "Teacher Compensation"),
    ({"object": "Supplies", "job": "Grade 3 Teacher"}, MATERIALS),
    ({"object": "General Supplies", "job": "Teacher", "place": "Oak"}, "Non-Position"),
    ({"object": "TEACHERS", "description": "March payroll"}, "Base Salary/Compensation"),
    ({"object": "CURRICULUM ADOPTION", "vendor": "Example Publishing"}, SUPPLIES),
    ({"object": "Salaries", "place": "Transportation"}, "Student Transportation"),
]


def chances(model, label, **row):
    probabilities = model.predict_proba([row])[0, STANDARD.slices[label]]
    return dict(zip(CLASSES[label], probabilities, strict=True))


@pytest.mark.parametrize("text", PLAIN_LINES)
def test_a_plain_line_gets_an_accountants_labels(budget_model, text):
    for name in PLAIN_LINES[text]:
        label = next(label for label, names in CLASSES.items() if name in names)
        found = chances(budget_model, label, text=text)
        assert max(found, key=found.get) == name


@pytest.mark.parametrize(("line", "name"), LEDGER_LINES, ids=str)
def test_a_words_role_decides_what_it_means(budget_model, line, name):
    label = next(label for label, names in CLASSES.items() if name in names)
    found = chances(Conventional(budget_model), label, **row_of(STANDARD, line))
    assert max(found, key=found.get) == name


def test_a_vendor_draws_no_salary_whatever_its_name(budget_model):
    phrases = load_vocabulary().phrases
    jobs = [phrases[job.name][0] for job in load_vocabulary().parts["job"] if job.phrases]
    rows = [{"vendor": job + ending} for job in jobs for ending in ("", " Inc")]
    rows += [{"vendor": "Quimby", "text": job} for job in jobs if "payroll" not in job]
    found = Conventional(budget_model).predict_proba(rows)[:, STANDARD.slices["Object_Type"]]
    assert set(np.take(CLASSES["Object_Type"], found.argmax(axis=1))).isdisjoint(PAY)


def test_a_salaried_post_is_confidently_operating(budget_model):
    post = {"text": "Lakeview High School | Regular Teacher", "FTE": 1.0, "Total": 80_000.0}
    assert chances(budget_model, "Operating_Status", **post)["PreK-12 Operating"] > 0.96
    assert chances(budget_model, "Position_Type", **post)["Teacher"] > 0.9


@pytest.mark.parametrize("total", [-500.0, 0.0, 0.25])
def test_reversals_and_empty_accounts_are_more_often_set_aside(budget_model, total):
    def set_aside(total):
        row = {"text": "Instruction | Supplies", "Total": total}
        return chances(budget_model, "Operating_Status", **row)["Non-Operating"]

    assert set_aside(total) > 1.5 * set_aside(500.0)


def test_the_shipped_weights_are_those_of_this_vocabulary():
    # After a change: python -m scripts.build_starter
    shipped, chosen = shipped_version(), StarterHyperparameters()
    assert shipped.parameters == asdict(chosen)
    assert shipped.training_data.fingerprint == fingerprint(chosen)


def test_a_short_fit_learns_the_generated_lines():
    chosen = StarterHyperparameters(hidden_units=32)
    rows, targets = generate_examples(6_000, seed=0)
    starter = fit_starter(Lines(STANDARD, rows[:5_000]), targets[:5_000], chosen, silent)
    blind, fitted = (
        -(targets[5_000:] * np.log(starter.predict_proba(held))).sum()
        for held in ([{}] * 1_000, rows[5_000:])
    )
    assert fitted < 0.8 * blind


def test_the_files_give_every_class_a_share():
    _, probabilities = generate_examples(20_000, seed=0)
    likeliest = dict(zip(STANDARD.columns, probabilities.max(axis=0), strict=True))
    assert [column for column, chance in likeliest.items() if chance < 0.3] == []
    assert np.allclose(np.add.reduceat(probabilities, STANDARD.edges[:-1], axis=1), 1, atol=1e-4)


def test_every_group_can_be_chosen():
    parts = load_vocabulary().parts
    groups = [group for groups in parts.values() for group in groups]
    for part in PARTS[1:]:
        chosen = {name for group in groups for name in group.goes_with.get(part, {})}
        assert chosen == {group.name for group in parts[part]}


def test_a_seed_always_gives_the_same_lines():
    rows, answers = generate_rows(300, seed=1)
    assert (rows, answers) == generate_rows(300, seed=1)
    assert rows == generate_examples(300, seed=1)[0]
    assert rows != generate_rows(300, seed=2)[0]


def test_a_line_that_is_not_operating_has_no_other_label():
    _, answers = generate_rows(1000, seed=0)
    outside = [each for each in answers if each.pop("Operating_Status") != "PreK-12 Operating"]
    assert {name for each in outside for name in each.values()} == {"NO_LABEL"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("[new]\nFunction = Food Service", r"\[new\].*Did you mean 'Food Services'"),
        ("[new]\nFuncton = Legal", r"\[new\].*Did you mean 'Function'"),
        ("[new]\nFunction = Legal 70%; Insurance 40%", r"\[new\] add up to more than 100%"),
        ("[new]\nplace = schol", r"\[new\].*Did you mean 'school'"),
        ("[new]\nphrases = {subjct} grant", r"\[new\].*Did you mean 'subject'"),
        ("[teacher]\nphrases = grant", r"Two groups are named \[teacher\]"),
    ],
)
def test_a_mistake_in_a_file_names_its_group(tmp_path, entry, message):
    folder = shutil.copytree(FOLDER, tmp_path / "starter")
    with (folder / "fund.ini").open("a", encoding="utf-8") as file:
        file.write(f"\n{entry}\n")
    with pytest.raises(VocabularyError, match=message):
        load_vocabulary(folder)
