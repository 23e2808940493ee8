repos:
  - repo: %URL%
    rev: "%REV%"
    hooks:
      - id: onrecord
