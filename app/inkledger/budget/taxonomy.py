"""The fields that a model reads and the classes that it chooses among."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

# Each row maps a field to its text or number. A field may be absent or None.
Rows = Sequence[Mapping[str, Any]]
# Each answer maps a label to its class. A label that is absent or None is not answered.
Answers = Sequence[Mapping[str, str | None]]

TEXT_FIELDS = (
    "Object_Description",
    "Text_2",
    "SubFund_Description",
    "Job_Title_Description",
    "Text_3",
    "Text_4",
    "Sub_Object_Description",
    "Location_Description",
    "Function_Description",
    "Facility_or_Department",
    "Position_Extra",
    "Program_Description",
    "Fund_Description",
    "Text_1",
    "vendor",
    "text",
)
NUMERIC_FIELDS = ("FTE", "Total")
STATUS, NO_LABEL = "Operating_Status", "NO_LABEL"

# Education Resource Strategies' labels, in the order of DrivenData's "Box-Plots for Education".
CLASSES: dict[str, tuple[str, ...]] = {
    "Function": (
        "Aides Compensation",
        "Career & Academic Counseling",
        "Communications",
        "Curriculum Development",
        "Data Processing & Information Services",
        "Development & Fundraising",
        "Enrichment",
        "Extended Time & Tutoring",
        "Facilities & Maintenance",
        "Facilities Planning",
        "Finance, Budget, Purchasing & Distribution",
        "Food Services",
        "Governance",
        "Human Resources",
        "Instructional Materials & Supplies",
        "Insurance",
        "Legal",
        "Library & Media",
        "NO_LABEL",
        "Other Compensation",
        "Other Non-Compensation",
        "Parent & Community Relations",
        "Physical Health & Services",
        "Professional Development",
        "Recruitment",
        "Research & Accountability",
        "School Administration",
        "School Supervision",
        "Security & Safety",
        "Social & Emotional",
        "Special Population Program Management & Support",
        "Student Assignment",
        "Student Transportation",
        "Substitute Compensation",
        "Teacher Compensation",
        "Untracked Budget Set-Aside",
        "Utilities",
    ),
    "Object_Type": (
        "Base Salary/Compensation",
        "Benefits",
        "Contracted Services",
        "Equipment & Equipment Lease",
        "NO_LABEL",
        "Other Compensation/Stipend",
        "Other Non-Compensation",
        "Rent/Utilities",
        "Substitute Compensation",
        "Supplies/Materials",
        "Travel & Conferences",
    ),
    "Operating_Status": (
        "Non-Operating",
        "Operating, Not PreK-12",
        "PreK-12 Operating",
    ),
    "Position_Type": (
        "(Exec) Director",
        "Area Officers",
        "Club Advisor/Coach",
        "Coordinator/Manager",
        "Custodian",
        "Guidance Counselor",
        "Instructional Coach",
        "Librarian",
        "NO_LABEL",
        "Non-Position",
        "Nurse",
        "Nurse Aide",
        "Occupational Therapist",
        "Other",
        "Physical Therapist",
        "Principal",
        "Psychologist",
        "School Monitor/Security",
        "Sec/Clerk/Other Admin",
        "Social Worker",
        "Speech Therapist",
        "Substitute",
        "TA",
        "Teacher",
        "Vice Principal",
    ),
    "Pre_K": (
        "NO_LABEL",
        "Non PreK",
        "PreK",
    ),
    "Reporting": (
        "NO_LABEL",
        "Non-School",
        "School",
    ),
    "Sharing": (
        "Leadership & Management",
        "NO_LABEL",
        "School Reported",
        "School on Central Budgets",
        "Shared Services",
    ),
    "Student_Type": (
        "Alternative",
        "At Risk",
        "ELL",
        "Gifted",
        "NO_LABEL",
        "Poverty",
        "PreK",
        "Special Education",
        "Unspecified",
    ),
    "Use": (
        "Business Services",
        "ISPD",
        "Instruction",
        "Leadership",
        "NO_LABEL",
        "O&M",
        "Pupil Services & Enrichment",
        "Untracked Budget Set-Aside",
    ),
}

_FUNCTIONS_OF_USE = {
    "Instruction": (
        "Teacher Compensation",
        "Aides Compensation",
        "Substitute Compensation",
        "Library & Media",
        "Instructional Materials & Supplies",
        "Extended Time & Tutoring",
        "Other Compensation",
        "Other Non-Compensation",
    ),
    "Pupil Services & Enrichment": (
        "Enrichment",
        "Social & Emotional",
        "Physical Health & Services",
        "Career & Academic Counseling",
        "Parent & Community Relations",
    ),
    "ISPD": (
        "Professional Development",
        "Curriculum Development",
        "Recruitment",
        "Special Population Program Management & Support",
    ),
    "Leadership": (
        "Governance",
        "School Supervision",
        "School Administration",
        "Research & Accountability",
        "Communications",
        "Student Assignment",
    ),
    "O&M": (
        "Facilities & Maintenance",
        "Security & Safety",
        "Food Services",
        "Student Transportation",
        "Utilities",
    ),
    "Business Services": (
        "Human Resources",
        "Finance, Budget, Purchasing & Distribution",
        "Legal",
        "Insurance",
        "Data Processing & Information Services",
        "Facilities Planning",
        "Development & Fundraising",
    ),
    "Untracked Budget Set-Aside": ("Untracked Budget Set-Aside",),
    "NO_LABEL": ("NO_LABEL",),
}
USE_OF_FUNCTION = {name: use for use, names in _FUNCTIONS_OF_USE.items() for name in names}


@dataclass(frozen=True)
class Schema:
    """A model's text fields, numeric fields, and the classes of each of its labels."""

    text: tuple[str, ...]
    numeric: tuple[str, ...]
    classes: Mapping[str, tuple[str, ...]]
    # Whether a field's name gives its words a role. Models of format 1 read every field alike.
    by_role: bool = True

    def __hash__(self) -> int:
        return hash(self.text)  # Caches ask on every request, and few schemas are in use at once.

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return (*self.text, *self.numeric)

    def record(self, row: Mapping[str, Any]) -> tuple[Any, ...]:
        """The row's values in the order of `fields`."""
        return tuple(map(row.get, self.fields, self.blanks))

    @cached_property
    def blanks(self) -> tuple[str | None, ...]:
        """What stands for each field that a row lacks."""
        return ("",) * len(self.text) + (None,) * len(self.numeric)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The `Label__Class` name of each column of probabilities."""
        return tuple(f"{label}__{name}" for label, names in self.classes.items() for name in names)

    @cached_property
    def edges(self) -> tuple[int, ...]:
        """The column where each label starts, then the number of columns."""
        return tuple(accumulate(map(len, self.classes.values()), initial=0))

    @cached_property
    def slices(self) -> dict[str, slice]:
        """The columns of each label."""
        spans = zip(self.classes, pairwise(self.edges), strict=True)
        return {label: slice(*span) for label, span in spans}


@dataclass(frozen=True)
class Records(Rows):
    """Rows kept as tuples in the order of a schema's fields, which a model reads with no copying.

    A tuple may go on past the fields.
    """

    schema: Schema
    values: Sequence[tuple[Any, ...]]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Records(self.schema, self.values[at])
        return dict(zip(self.schema.fields, self.values[at], strict=False))


STANDARD = Schema(TEXT_FIELDS, NUMERIC_FIELDS, CLASSES)
