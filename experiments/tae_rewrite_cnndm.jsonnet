// TAE-TR, rewarded for its picks as rewritten. Train rewriter_cnndm first.
(import 'tae_tr_cnndm.jsonnet') + {
  model+: { type: 'extract_rewrite', rewriter: 'runs/rewriter_cnndm' },
  rouge_limit: 200,
  stages+: { actor_critic+: { reward+: { type: 'rewritten' } } },
}
