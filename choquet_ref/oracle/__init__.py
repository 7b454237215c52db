"""Judging other implementations against exact values, and surveying the laws of a function."""

from choquet_ref.oracle.auditing.api import audit
from choquet_ref.oracle.checking.api import Implementation, Verdict, check_command, check_functions
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.surveying.api import survey, survey_tnorm
from choquet_ref.oracle.surveying.findings import Counterexample, Evaluation, Finding, Survey

__all__ = [
    "Counterexample",
    "Evaluation",
    "Finding",
    "Implementation",
    "Json",
    "Survey",
    "Verdict",
    "audit",
    "check_command",
    "check_functions",
    "survey",
    "survey_tnorm",
]
