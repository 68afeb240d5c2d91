"""The jobs that are measured, and their graphs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    name: str
    arguments: str
    small: str = ""
    large: str = ""
    """Generated graphs. The tiny one is always social14."""
    real: str = ""
    """Graphs that the user has fetched."""
    summed: str = ""
    """The column whose sum is checked, where single counts are not."""

    @property
    def needs_gpu(self) -> bool:
        return "memory" in self.arguments


JOBS = [
    Job("triangle", "count-cliques --size 3", "social20 rmat18", "social22 social24 rmat22", "cnr-2000"),
    Job("clique4", "count-cliques --size 4", "rmat18", "social22 rmat22"),
    Job("clique5", "count-cliques --size 5", "rmat16", "rmat20"),
    Job("clique6", "count-cliques --size 6", "rmat14", "rmat18"),
    Job("clique7", "count-cliques --size 7", "social16", "social22"),
    Job("all-cliques", "count-cliques --size all", real="hepph enron", summed="count"),
    Job("census4", "count-patterns", "social20 rmat16", "social22 social24 rmat22"),
    Job("expand", "count-patterns --size 4 --set strategy=expand", "social14", "social20"),
    Job("census5", "count-patterns --size 5", "social16", "social18 rmat14", "enron facebook cnr-2000"),
    Job("census6", "count-patterns --size 6", real="enron", summed="count"),
    Job("match-house", "match --pattern house", "social16", "social20"),
    Job("plan-house", "match --pattern house --set strategy=plan", "social14", "social20"),
    Job("match-cycle5", "match --pattern 5-cycle", "social16", "social20"),
    Job("plan-cycle5", "match --pattern 5-cycle --set strategy=plan", "social14", "social20"),
    Job("match-k23", "match --pattern k23", "social16", "social20"),
    Job("plan-k23", "match --pattern k23 --set strategy=plan", "social14", "social20"),
    Job("match-cycle6", "match --pattern 6-cycle", "", "social18", "cnr-2000", "count"),
    Job("house-by-vertex", "match --pattern house --per vertex", "social16", "social20", summed="count"),
    Job("orbits4", "orbits --size 4", "social18", "social20", "enron"),
    Job("orbits5", "orbits --size 5", "social16", "social18", "chameleon"),
    Job("directed4", "count-patterns --size 4 --directed", "social18", "social20", "wiki-vote cnr-2000", "count"),
    Job("directed5", "count-patterns --size 5 --directed", real="wiki-vote", summed="count"),
    Job("labelled4", "count-patterns --size 4 --labels", real="yeast", summed="count"),
    Job("estimate5", "count-patterns --size 5 --error 5%", "social16", "social18", summed="count"),
    Job("estimate6", "count-patterns --size 6 --error 5%", real="facebook", summed="count"),
    Job("motifs4", "motifs --size 4 --samples 100", "social14", "social18", summed="count"),
    Job("frequent", "frequent --min-support 50 --max-edges 3", real="yeast", summed="support"),
    Job("substructures", "frequent --min-support 411 --max-edges all", real="NCI1", summed="support"),
    Job("temporal", "temporal --time 3 --within 1d", "social16", "social20", "eu-core", "count"),
    Job("combined", "count-patterns --memory-mode combined --set memory.device_share=0.25", "social20", "social22"),
    Job("zero-copy", "count-patterns --memory-mode zero-copy", "social20", "social22"),
    Job("streamed4", "count-patterns --set memory.device_budget=128MiB", "social20", "social22"),
    Job("streamed5", "count-patterns --size 5 --set memory.device_budget=32MiB", "social16", "social20"),
]
