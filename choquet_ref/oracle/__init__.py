"""Judging other implementations against exact values, and surveying the laws of a function."""

from choquet_ref.oracle.auditing.auditor import audit as audit
from choquet_ref.oracle.checking.checker import Implementation as Implementation
from choquet_ref.oracle.checking.checker import Verdict as Verdict
from choquet_ref.oracle.checking.checker import check_command as check_command
from choquet_ref.oracle.checking.checker import check_functions as check_functions
from choquet_ref.oracle.declaring.kinds import Json as Json
from choquet_ref.oracle.surveying.findings import Call as Call
from choquet_ref.oracle.surveying.findings import Counterexample as Counterexample
from choquet_ref.oracle.surveying.findings import Finding as Finding
from choquet_ref.oracle.surveying.findings import Survey as Survey
from choquet_ref.oracle.surveying.surveyor import survey as survey
from choquet_ref.oracle.surveying.surveyor import survey_tnorm as survey_tnorm
