rule search:
    """Search blocks (stage one) or architectures (stage two), with the DQN or at random."""
    input:
        unpack(job_inputs),
    output:
        "results/{record}.jsonl",
    log:
        "logs/{record}.log",
    wildcard_constraints:
        record=unfinished("searches"),
    priority: 1
    conda:
        "../envs/gnas.yaml"
    threads: job_threads
    resources:
        mem_mb=job_memory,
        runtime=job_minutes,
        gpu=job_gpus,
    params:
        script=command("search"),
        options=job_options,
    shell:
        "{params.script} {params.options} --graph {input.graph:q} --threads {threads} --log {log:q}"
