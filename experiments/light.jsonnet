// The learned summarizer that needs no torch, and pays from about 30 pairs. Add --data PATH.
{
  format_version: 1,
  rouge_tokenizer: 'auto',
  data: { type: 'files' },
  model: { type: 'light' },
}
