# `make docs` builds the manual with Zensical, which reads this format.
site_name: Teamlore
use_directory_urls: false # So that a page keeps its path.
theme:
  font: false # The pages load nothing from elsewhere.
  features: [content.code.copy, navigation.footer, navigation.sections]
plugins: [search]
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
nav:
  - Start:
      - Install and start: index.md
      - tutorial.md
      - concepts.md
  - Memory for coding agents:
      - Guide: coding-agents.md
      - claude-code.md
      - mcp.md
      - projects.md
      - runs.md
  - Memory for a support assistant:
      - Guide: support-assistant.md
      - end-users.md
      - documents.md
      - conversations.md
      - learning.md
      - langgraph.md
      - openai-agents.md
  - Reviewing:
      - Guide: reviewing.md
      - keeping-it-true.md
      - browser.md
      - notifications.md
  - Finding out whether it helps:
      - Guide: insights.md
      - performance.md
  - Running a server:
      - Guide: deployment.md
      - access.md
      - single-sign-on.md
      - chat-assistants.md
      - backups.md
      - upkeep.md
      - security.md
  - Reference:
      - memories.md
      - context.md
      - search.md
      - keyed-memories.md
      - semantic-keys.md
      - graph.md
      - record-feedback.md
      - api.md
      - python-client.md
      - typescript.md
      - command-line.md
      - configuration.md
      - architecture.md
