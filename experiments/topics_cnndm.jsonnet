// A topic model alone, on CNN/DailyMail. Look at it with summkit topics, or reuse it with topics_from.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: (import 'lib/sources.libsonnet').cnndm,
  model: { type: 'topics', topic_model: { type: 'gsm', topics: 50 } },
  stages: { topics: { type: 'topics' } },
}
