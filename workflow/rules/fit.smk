use rule search as fit with:
    wildcard_constraints:
        record=unfinished("fits"),
    priority: 0
    params:
        script=command("fit"),
        options=job_options,
