"""Leads Schemathesis to things that exist, and its webhooks to the mock. Notes each answer for the test to judge."""

import itertools
import json
import os
import re
from collections import defaultdict

import schemathesis

GIVEN = json.loads(os.environ["GIVEN"])
turns = defaultdict(itertools.count)
answers = open(GIVEN["answers"], "a", buffering=1)


@schemathesis.hook
def before_call(context, case, kwargs):
    # Kurz would post to any public address. No generated one may get there, valid or not.
    if "/webhooks" in case.path and isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
        case.body = {**case.body, "url": GIVEN["receiver"]}

    if case.path.endswith("/clicks/live"):
        kwargs["hooks"] = {"response": end_stream}

    # Of four requests, two name a thing that exists, one does so under generated conditions, and one is left alone.
    turn = next(turns[case.operation.label]) % 4
    is_ending = case.method.upper() == "DELETE" and not case.path.endswith("/clicks") or case.path.endswith("/block")
    for folder, name in re.findall(r"(\w*)/{(\w+)}", case.path):
        if turn < 3 or case.path_parameters.get(name) == GIVEN["kept"][folder]:
            case.path_parameters = {**case.path_parameters, name: GIVEN["spare" if is_ending else "kept"][folder]}
    if turn < 2:
        case.query.pop("domain", None)


def end_stream(response, **_):
    if response.ok:
        response.raw.close()


@schemathesis.hook
def after_call(context, case, response):
    print(json.dumps([case.operation.definition.raw["operationId"], response.status_code]), file=answers)
