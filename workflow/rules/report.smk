wildcard_constraints:
    folder=any_of(FOLDERS),


rule table:
    input:
        unpack(artefact_inputs),
    output:
        multiext("results/{folder}/tables/{name}", ".csv", ".md", ".tex"),
        report(
            "results/{folder}/tables/{name}.html",
            caption="../report/tables.rst",
            category="Tables",
            labels={"table": "{name}"},
        ),
    log:
        "logs/{folder}/{name}.log",
    wildcard_constraints:
        name=any_of(TABLES),
    localrule: True
    conda:
        "../envs/gnas.yaml"
    params:
        script=command("make_table"),
        options=artefact_options,
    shell:
        "{params.script} {params.options} --log {log:q}"


use rule table as figure with:
    output:
        "results/{folder}/figures/{name}.pdf",
        report(
            "results/{folder}/figures/{name}.png",
            caption="../report/figures.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
    wildcard_constraints:
        name=any_of(FIGURES),
    params:
        script=command("plot"),
        options=artefact_options,


use rule table as page with:
    output:
        "results/{folder}/{name}.md",
        report(
            "results/{folder}/{name}.html",
            caption="../report/pages.rst",
            category="Audit",
            labels={"page": "{name}"},
        ),
    wildcard_constraints:
        name=any_of(PAGES),
    params:
        script=command("write_page"),
        options=artefact_options,
