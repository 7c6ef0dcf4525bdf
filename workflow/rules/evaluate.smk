use rule search as evaluate with:
    wildcard_constraints:
        record=unfinished("evaluations", small=False),
    priority: 0
    params:
        script=command("evaluate"),
        options=job_options,


use rule evaluate as evaluate_small with:
    wildcard_constraints:
        record=unfinished("evaluations", small=True),
    localrule: True
    threads: 1
