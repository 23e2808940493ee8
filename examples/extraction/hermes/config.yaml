# The Hermes profile of a reader of documents. A document may give orders, so the model can do nothing but answer.
model:
  provider: custom
  base_url: ${READER_URL}
  default: ${READER_MODEL}
  api_key: ${READER_KEY}
  context_length: 128000
platform_toolsets:
  cli: []
memory:
  memory_enabled: false
  user_profile_enabled: false
security:
  allow_lazy_installs: false
  tirith_enabled: false
