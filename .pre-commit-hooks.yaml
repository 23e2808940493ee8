- id: onrecord
  name: onrecord check
  description: Checks the evidence records against their sources.
  entry: onrecord check
  language: rust
  # Any file may be a record's source.
  always_run: true
  pass_filenames: false
