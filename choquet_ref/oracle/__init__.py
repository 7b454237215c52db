"""Judging other implementations against exact values, and surveying the laws of a function."""

from choquet_ref.oracle.auditing.auditor import audit
from choquet_ref.oracle.checking.checker import (
    Implementation,
    Verdict,
    check_command,
    check_functions,
)
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.surveying.findings import Call, Counterexample, Finding, Survey
from choquet_ref.oracle.surveying.surveyor import survey, survey_tnorm

__all__ = [
    "Call",
    "Counterexample",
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
