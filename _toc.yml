format: jb-book
root: index
parts:
  - caption: The 1994 paper
    numbered: 1
    chapters:
      - file: notebooks/region
      - file: notebooks/sampling
      - file: notebooks/naive
      - file: notebooks/sgnet
      - file: notebooks/triangles
      - file: notebooks/threshold
      - file: notebooks/power
      - file: notebooks/limits
      - file: notebooks/sensitivity
      - file: notebooks/readings
      - file: notebooks/theory
      - file: related
  - caption: Using it today
    numbered: 1
    chapters:
      - file: notebooks/committee
      - file: notebooks/simulator
      - file: notebooks/margins
      - file: notebooks/table
      - file: guide/index
        sections:
          - file: guide/choosing
          - file: guide/answers
          - file: guide/margins
          - file: guide/workers
          - file: guide/stopping
          - file: guide/judging
          - file: guide/journal
          - file: guide/limits
          - file: guide/studies
  - caption: Active learning with statistical models
    numbered: 1
    chapters:
      - file: notebooks/variance
      - file: notebooks/arm
  - caption: Three more companions
    numbered: 1
    chapters:
      - file: companions
      - file: notebooks/vc
      - file: notebooks/vq
      - file: notebooks/links
  - caption: Appendices
    chapters:
      - file: rerun
      - file: claims
      - file: departures
      - file: performance/index
        sections:
          - file: performance/labels
          - file: performance/margins
          - file: performance/reliability
          - file: performance/scale
          - file: performance/inputs
          - file: performance/workers
          - file: performance/audits
          - file: performance/reference
          - file: performance/kernel
          - file: performance/studies
          - file: performance/variance
          - file: performance/links
      - file: reference/index
        sections:
          - file: reference/sampler
          - file: reference/committee
          - file: reference/margins
          - file: reference/networks
          - file: reference/exact
          - file: reference/variance
          - file: reference/companions
          - file: reference/studies
          - file: reference/claims
      - file: contributing
      - file: provenance
      - file: bibliography
