rule prepare:
    """Find or download a dataset, on the submit node, since compute nodes may be offline."""
    input:
        raw_files_at_hand,
    output:
        "resources/graphs/{dataset}/{identity}.npz",
    log:
        "logs/graphs/{dataset}/{identity}.log",
    priority: 2
    localrule: True
    conda:
        "../envs/gnas.yaml"
    resources:
        mem_mb=lambda wildcards: cost.parsing_mb(wildcards.dataset),
    params:
        script=command("prepare"),
    shell:
        "{params.script} --dataset {wildcards.dataset} --out {output:q} --log {log:q}"


rule describe:
    """Record a dataset's statistics and content hash."""
    input:
        unpack(job_inputs),
    output:
        "results/{record}.jsonl",
    log:
        "logs/{record}.log",
    wildcard_constraints:
        record=unfinished("datasets"),
    priority: 2
    localrule: True
    conda:
        "../envs/gnas.yaml"
    params:
        script=command("describe"),
        options=job_options,
    shell:
        "{params.script} {params.options} --graph {input.graph:q} --log {log:q}"
