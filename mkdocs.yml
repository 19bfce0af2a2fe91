# Zensical builds the site from this file: see `make docs`.
site_name: summkit
site_description: Train, study and use text summarizers.
# Pages are files, so the built site also opens from a disk.
use_directory_urls: false

theme:
  font: false  # It would load them from Google.
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.top]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal

extra_css: [site.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            docstring_section_style: list
            heading_level: 3
            members_order: source
            filters: ["!^_"]
            show_root_heading: true
            show_source: false
            separate_signature: true
            show_signature_annotations: true
            show_overloads: false
            show_labels: false
            line_length: 100

nav:
  - What summkit is: index.md
  - Tutorial:
      - Installing: installing.md
      - From a CSV file to a served model: tutorial.md
  - How-to:
      - Choose a summarizer: choosing.md
      - Train without references: teachers.md
      - Rate summaries: rating.md
      - Search for hyperparameters: searching.md
      - Train at scale: scaling.md
      - Track runs: trackers.md
      - Share a model: sharing.md
      - Run the papers' experiments: reproducing.md
      - Write a ranker, a writer or a format: writing-a-plugin.md
      - Write a fusion: writing-a-fusion.md
      - Contribute: contributing.md
  - Reference:
      - Interfaces:
          - Commands: commands.md
          - Python and notebooks: python.md
          - API reference: api.md
          - Serving: serving.md
          - Plugins: plugins.md
          - Plugin base classes: api-plugins.md
      - Summaries:
          - Summarizing: summarizing.md
          - Overviews: overview.md
          - Documents: documents.md
          - Steering: steering.md
          - Languages: languages.md
          - Digests: digests.md
          - Abstracts: writers.md
          - Faithfulness: faithfulness.md
      - Training and scoring:
          - Data: data.md
          - Experiments and runs: experiments.md
          - Bundled experiments: bundled.md
          - Tuning: tuning.md
          - Scoring: scoring.md
          - Comparing systems: studies.md
  - Explanation:
      - Architecture: architecture.md
      - The light model: light.md
      - The extractor: extractor.md
      - The abstractor: abstractor.md
      - Hybrids: hybrid.md
      - Topic models: topics.md
      - Results: results.md
      - Performance: performance.md
