site_name: summkit
site_description: Train, study and use text summarizers.
# Pages are files, so the built site also opens from a disk.
use_directory_urls: false

theme:
  name: material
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
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - What summkit is: index.md
      - Installing: installing.md
      - Tutorial: tutorial.md
      - Choosing a summarizer: choosing.md
  - How-to:
      - Run the papers' experiments: reproducing.md
      - Write a fusion plugin: writing-a-fusion.md
      - Search with Ray Tune: searching.md
      - Contribute: contributing.md
  - Reference:
      - Interfaces:
          - Commands: commands.md
          - Python and notebooks: python.md
          - Serving: serving.md
      - Summaries:
          - Summarizing: summarizing.md
          - Documents: documents.md
          - Steering: steering.md
          - Languages: languages.md
          - Digests: digests.md
          - Abstracts: writers.md
          - Faithfulness: faithfulness.md
      - Training:
          - Data: data.md
          - Teachers: teachers.md
          - Experiments and runs: experiments.md
          - Tuning: tuning.md
          - Scaling: scaling.md
      - Models:
          - The extractor: extractor.md
          - The abstractor: abstractor.md
          - Hybrids: hybrid.md
          - Topic models: topics.md
      - Scores:
          - Scoring: scoring.md
          - Comparing systems: studies.md
      - The code:
          - Plugins: plugins.md
          - Architecture: architecture.md
  - Results:
      - Quality: results.md
      - Speed and memory: performance.md
