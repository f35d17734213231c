- id: links.joint
  claim: Words and links together find Cora's subjects better than either alone
  paper: One model of words and links finds a collection's topics
  measure: nearest-neighbour accuracy of the joint model minus that of each end, with alpha chosen on half the citing papers and scored on the rest
  criterion: {above: 0}
  format: ".3f"
  verdicts: [replicated]
- id: links.thin
  source: ours
  claim: With a tenth of Cora's links, the joint model gains next to nothing over words alone
  paper: Not in the paper's summary
  measure: nearest-neighbour accuracy of the joint model minus that of PLSA, paired by seed
  criterion: {below: 0.02}
  format: ".3f"
  verdicts: [replicated]
- id: links.start
  source: ours
  claim: With half of Cora's links, a random start loses to words alone, and a start from the words wins
  paper: Not in the paper's summary
  measure: nearest-neighbour accuracy of the joint model minus that of PLSA, paired by seed
  criterion: {from random: {below: 0}, from words: {above: 0}}
  format: ".3f"
  verdicts: [replicated]
- id: links.authorities
  claim: On average, a topic's authorities belong to its subject
  paper: The model finds the authoritative documents of each topic
  measure: share of each topic's ten highest authorities that belong to the topic's main subject
  criterion: {above: 0.5}
  format: ".2f"
  verdicts: [replicated]
- id: links.authorities_each
  claim: Each topic has authoritative documents of its own
  paper: The model finds the authoritative documents of each topic
  measure: the same share for the worst topic of each fit
  criterion: {above: 0.5}
  format: ".2f"
  verdicts: [not replicated]
- id: links.flow
  claim: Reference flow between topics predicts links
  paper: The relations between topics predict links
  measure: share of 100 distractors ranked below the target of a held-out link; chance is 0.5
  criterion: {above: 0.5}
  format: ".3f"
  verdicts: [replicated]
- id: links.baselines
  source: ours
  claim: Reference flow predicts links better than popularity and word similarity do
  paper: Not in the paper's summary
  measure: the same share, for reference flow minus each baseline, paired by seed
  criterion: {above: 0}
  format: ".3f"
  verdicts: [replicated]
- id: links.crawl
  source: ours
  claim: A crawl focused by reference flow finds a subject sooner than a breadth-first one
  paper: Not in the paper's summary
  measure: share of the wanted SciPy subpackage among the first 200 pages fetched, focused minus breadth-first
  criterion: {above: 0}
  format: ".2f"
  verdicts: [replicated]
