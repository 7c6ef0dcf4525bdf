use rule search as evaluate with:
    wildcard_constraints:
        record=unfinished("evaluations", small=False),
    params:
        script=command("evaluate"),
        options=job_options,
    priority: 0


use rule evaluate as evaluate_small with:
    wildcard_constraints:
        record=unfinished("evaluations", small=True),
    threads: 1
    localrule: True
