# Written by `chronicle prices refresh`. Token prices are dollars for a million.
date: "2026-12-30"
source: LiteLLM's model_prices_and_context_window.json (MIT licence, Berri AI)
providers:
  chat-latest:
    tokens: {input: 5, cached: 0.5, output: 30}
  claude-3-haiku:
    tokens: {input: 0.3, output: 1.5}
  claude-3-opus:
    tokens: {input: 15, cached: 1.5, cache_write: 18.75, output: 75}
  claude-3-sonnet:
    tokens: {input: 3, output: 15}
  claude-3.5-haiku:
    tokens: {input: 0.8, cached: 0.08, cache_write: 1, output: 4}
  claude-3.5-sonnet:
    tokens: {input: 3, cached: 0.3, cache_write: 3.75, output: 15}
  claude-3.7-sonnet:
    tokens: {input: 3, cached: 0.3, cache_write: 3.75, output: 15}
  claude-fable-5:
    tokens: {input: 10, cached: 1, cache_write: 12.5, cache_write_1h: 20, output: 50}
    regional: 1.1
  claude-fable-5.1:
    tokens: {input: 10, cached: 0.25, cache_write: 12.5, cache_write_1h: 20, output: 50}
    regional: 1.1
  claude-fable-5.2:
    tokens: {input: 8, cached: 0.2, cache_write: 10, cache_write_1h: 16, output: 40}
    fast: 2
    regional: 1.1
  claude-haiku-4.5:
    tokens: {input: 1, cached: 0.1, cache_write: 1.25, cache_write_1h: 2, output: 5}
    regional: 1.1
  claude-haiku-5.5:
    tokens: {input: 0.1, cached: 0.01, cache_write: 0.125, cache_write_1h: 0.2, output: 0.5}
    long_context: {above: 100000, input: 0.5, cached: 0.05, cache_write: 0.625, cache_write_1h: 1, output: 2.5}
    regional: 1.1
  claude-instant:
    tokens: {input: 0.8, output: 2.4}
  claude-mythos:
    tokens: {input: 10, cached: 1, cache_write: 12.5, cache_write_1h: 20, output: 50}
    regional: 1.1
  claude-mythos-5:
    tokens: {input: 10, cached: 1, cache_write: 12.5, cache_write_1h: 20, output: 50}
    regional: 1.1
  claude-mythos-5.1:
    tokens: {input: 10, cached: 0.25, cache_write: 12.5, cache_write_1h: 20, output: 50}
    regional: 1.1
  claude-mythos-5.2:
    tokens: {input: 8, cached: 0.2, cache_write: 10, cache_write_1h: 16, output: 40}
    fast: 2
    regional: 1.1
  claude-opus-4:
    tokens: {input: 15, cached: 1.5, cache_write: 18.75, output: 75}
  claude-opus-4.1:
    tokens: {input: 15, cached: 1.5, cache_write: 18.75, output: 75}
  claude-opus-4.5:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, cache_write_1h: 10, output: 25}
    regional: 1.1
  claude-opus-4.6:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, cache_write_1h: 10, output: 25}
    regional: 1.1
  claude-opus-4.7:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, cache_write_1h: 10, output: 25}
    regional: 1.1
  claude-opus-4.8:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, cache_write_1h: 10, output: 25}
    regional: 1.1
  claude-opus-5:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, cache_write_1h: 10, output: 25}
    fast: 2
    regional: 1.1
  claude-opus-5.5:
    tokens: {input: 4, cached: 0.2, cache_write: 5, cache_write_1h: 8, output: 20}
    fast: 2
    regional: 1.1
  claude-sonnet-4:
    tokens: {input: 3, cached: 0.3, cache_write: 3.75, output: 15}
    long_context: {above: 200000, input: 6, cached: 0.6, cache_write: 7.5, output: 22.5}
  claude-sonnet-4.5:
    tokens: {input: 3, cached: 0.3, cache_write: 3.75, cache_write_1h: 6, output: 15}
    regional: 1.1
  claude-sonnet-4.6:
    tokens: {input: 3, cached: 0.3, cache_write: 3.75, cache_write_1h: 6, output: 15}
    regional: 1.1
  claude-sonnet-5:
    tokens: {input: 2, cached: 0.2, cache_write: 2.5, cache_write_1h: 4, output: 10}
    regional: 1.1
  claude-sonnet-5.5:
    tokens: {input: 2, cached: 0.1, cache_write: 2.5, cache_write_1h: 4, output: 10}
    regional: 1.1
  codestral-2508:
    tokens: {input: 0.3, cached: 0.03, output: 0.9}
  codestral-latest:
    tokens: {input: 0.3, cached: 0.03, output: 0.9}
  codestral-mamba-latest:
    tokens: {input: 0.25, cached: 0.025, output: 0.25}
  daybreak-blue-latest:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, output: 30}
    long_context: {above: 272000, input: 10, cached: 1, cache_write: 12.5, output: 45}
  daybreak-red-latest:
    tokens: {input: 12.5, cached: 1.25, cache_write: 15.625, output: 75}
    long_context: {above: 272000, input: 25, cached: 2.5, cache_write: 31.25, output: 112.5}
  deepseek-chat:
    tokens: {input: 0.28, cached: 0.028, output: 0.42}
  deepseek-coder:
    tokens: {input: 0.14, cached: 0.014, output: 0.28}
  deepseek-flash:
    tokens: {input: 0.3, cached: 0.006, output: 1.2}
  deepseek-r1:
    tokens: {input: 0.55, cached: 0.14, output: 2.19}
  deepseek-reasoner:
    tokens: {input: 0.28, cached: 0.028, output: 0.42}
  deepseek-v3:
    tokens: {input: 0.27, cached: 0.07, output: 1.1}
  deepseek-v3.2:
    tokens: {input: 0.28, cached: 0.028, output: 0.4}
  deepseek-v4-1-flash-1017:
    tokens: {input: 0.3, cached: 0.007, output: 1.2}
  deepseek-v4-flash:
    tokens: {input: 0.3, cached: 0.006, output: 1.2}
  deepseek-v4-pro:
    tokens: {input: 1.32, cached: 0.044, output: 3.96}
  devstral-latest:
    tokens: {input: 0.4, cached: 0.04, output: 2}
  devstral-medium-latest:
    tokens: {input: 0.4, cached: 0.04, output: 2}
  devstral-small-latest:
    tokens: {input: 0.1, cached: 0.01, output: 0.3}
  gemini-2.5-flash:
    tokens: {input: 0.3, cached: 0.03, output: 2.5}
    fast: 1.8
    flex: 0.5
  gemini-2.5-flash-lite:
    tokens: {input: 0.1, cached: 0.01, output: 0.4}
    fast: 1.8
    flex: 0.5
  gemini-2.5-pro:
    tokens: {input: 1.25, cached: 0.125, output: 10}
    long_context: {above: 200000, input: 2.5, cached: 0.25, output: 15}
    fast: 1.8
    flex: 0.5
  gemini-3-flash:
    tokens: {input: 0.5, cached: 0.05, output: 3}
    fast: 1.8
    flex: 0.5
  gemini-3.1-flash-lite:
    tokens: {input: 0.25, cached: 0.025, output: 1.5}
    fast: 1.8
    flex: 0.5
  gemini-3.1-pro:
    tokens: {input: 2, cached: 0.2, output: 12}
    long_context: {above: 200000, input: 4, cached: 0.4, output: 18}
    fast: 1.8
    flex: 0.5
  gemini-3.1-pro-preview-customtools:
    tokens: {input: 2, cached: 0.2, output: 12}
    long_context: {above: 200000, input: 4, cached: 0.4, output: 18}
    fast: 1.8
    flex: 0.5
  gemini-3.5-flash:
    tokens: {input: 1.5, cached: 0.15, output: 9}
    fast: 1.8
    flex: 0.5
  gemini-3.5-flash-lite:
    tokens: {input: 0.3, cached: 0.03, output: 2.5}
    fast: 1.8
    flex: 0.5
  gemini-3.6-flash:
    tokens: {input: 0.75, cached: 0.075, output: 3.75}
    fast: 1.8
    flex: 0.5
  gemini-3.7-flash:
    tokens: {input: 0.75, cached: 0.075, output: 3.75}
    fast: 1.8
    flex: 0.5
  gemini-3.8-flash:
    tokens: {input: 0.75, cached: 0.075, output: 3.75}
    fast: 1.8
    flex: 0.5
  gemini-4-argon:
    tokens: {input: 4, cached: 0.2, output: 20}
    fast: 1.8
    flex: 0.5
  gemini-4-carbon:
    tokens: {input: 4, cached: 0.2, output: 20}
    fast: 1.8
    flex: 0.5
  gemini-4-hydrogen:
    tokens: {input: 1.5, cached: 0.075, output: 7.5}
    fast: 1.8
    flex: 0.5
  gemini-4-neon:
    tokens: {input: 3, cached: 0.15, output: 15}
    fast: 1.8
    flex: 0.5
  gemini-exp-1206:
    tokens: {input: 0.3, cached: 0.03, output: 2.5}
  gemini-flash-latest:
    tokens: {input: 0.75, cached: 0.075, output: 3.75}
    fast: 1.8
    flex: 0.5
  gemini-flash-lite-latest:
    tokens: {input: 0.3, cached: 0.03, output: 2.5}
    fast: 1.8
    flex: 0.5
  gemini-gemma-2-9b-it:
    tokens: {input: 0.35, output: 1.05}
  gemini-gemma-2-27b-it:
    tokens: {input: 0.35, output: 1.05}
  gemini-omni-1.1-flash:
    tokens: {input: 1.5, output: 9}
  gemini-omni-1.2-flash:
    tokens: {input: 1.5, output: 9}
  gemini-omni-flash:
    tokens: {input: 1.5, output: 9}
  gemini-pro-latest:
    tokens: {input: 2, cached: 0.2, output: 12}
    long_context: {above: 200000, input: 4, cached: 0.4, output: 18}
    fast: 1.8
    flex: 0.5
  genie-4:
    tokens: {input: 1.5, output: 9}
  glm-4-32b-0414-128k:
    tokens: {input: 0.1, output: 0.1}
  glm-4.5:
    tokens: {input: 0.6, output: 2.2}
  glm-4.5v:
    tokens: {input: 0.6, output: 1.8}
  glm-4.5-air:
    tokens: {input: 0.2, output: 1.1}
  glm-4.5-airx:
    tokens: {input: 1.1, output: 4.5}
  glm-4.5-x:
    tokens: {input: 2.2, output: 8.9}
  glm-4.6:
    tokens: {input: 0.6, cached: 0.11, output: 2.2}
  glm-4.7:
    tokens: {input: 0.6, cached: 0.11, output: 2.2}
  glm-5:
    tokens: {input: 1, cached: 0.2, output: 3.2}
  glm-5v-turbo:
    tokens: {input: 1.2, cached: 0.24, output: 4}
  glm-5-code:
    tokens: {input: 1.2, cached: 0.3, output: 5}
  glm-5-latest:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  glm-5.1:
    tokens: {input: 1.4, cached: 0.26, output: 4.4}
  glm-5.2:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  glm-5.3:
    tokens: {input: 1.4, cached: 0.26, output: 4.4}
  glm-5.3-flash:
    tokens: {input: 0.15, cached: 0.03, output: 0.5}
  glm-5.4:
    tokens: {input: 1.4, cached: 0.26, output: 4.4}
  gpt-3.5-turbo:
    tokens: {input: 0.5, output: 1.5}
  gpt-3.5-turbo-16k:
    tokens: {input: 3, output: 4}
  gpt-3.5-turbo-0125:
    tokens: {input: 0.5, output: 1.5}
  gpt-3.5-turbo-1106:
    tokens: {input: 1, output: 2}
  gpt-4:
    tokens: {input: 30, output: 60}
  gpt-4o:
    tokens: {input: 2.5, cached: 1.25, output: 10}
    fast: 1.7
  gpt-4o-mini:
    tokens: {input: 0.15, cached: 0.075, output: 0.6}
    fast: 1.666667
  gpt-4-0613:
    tokens: {input: 30, output: 60}
  gpt-4-1106:
    tokens: {input: 10, output: 30}
  gpt-4-turbo:
    tokens: {input: 10, output: 30}
  gpt-4.1:
    tokens: {input: 2, cached: 0.5, output: 8}
    fast: 1.75
  gpt-4.1-mini:
    tokens: {input: 0.4, cached: 0.1, output: 1.6}
    fast: 1.75
  gpt-4.1-nano:
    tokens: {input: 0.1, cached: 0.025, output: 0.4}
    fast: 2
  gpt-5:
    tokens: {input: 1.25, cached: 0.125, output: 10}
    fast: 2
    flex: 0.5
  gpt-5-chat:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5-chat-latest:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5-codex:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5-mini:
    tokens: {input: 0.25, cached: 0.025, output: 2}
    fast: 1.8
    flex: 0.5
  gpt-5-nano:
    tokens: {input: 0.05, cached: 0.005, output: 0.4}
    flex: 0.5
  gpt-5-pro:
    tokens: {input: 15, output: 120}
  gpt-5.1:
    tokens: {input: 1.25, cached: 0.125, output: 10}
    fast: 2
    flex: 0.5
  gpt-5.1-chat-latest:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5.1-codex:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5.1-codex-max:
    tokens: {input: 1.25, cached: 0.125, output: 10}
  gpt-5.1-codex-mini:
    tokens: {input: 0.25, cached: 0.025, output: 2}
  gpt-5.2:
    tokens: {input: 1.75, cached: 0.175, output: 14}
    fast: 2
    flex: 0.5
  gpt-5.2-chat-latest:
    tokens: {input: 1.75, cached: 0.175, output: 14}
  gpt-5.2-codex:
    tokens: {input: 1.75, cached: 0.175, output: 14}
  gpt-5.2-pro:
    tokens: {input: 21, output: 168}
  gpt-5.3-chat-latest:
    tokens: {input: 1.75, cached: 0.175, output: 14}
  gpt-5.3-codex:
    tokens: {input: 1.75, cached: 0.175, output: 14}
    fast: 2
  gpt-5.4:
    tokens: {input: 2.5, cached: 0.25, output: 15}
    long_context: {above: 272000, input: 5, cached: 0.5, output: 22.5}
    fast: 2
    flex: 0.5
  gpt-5.4-mini:
    tokens: {input: 0.75, cached: 0.075, output: 4.5}
    fast: 2
    flex: 0.5
  gpt-5.4-nano:
    tokens: {input: 0.2, cached: 0.02, output: 1.25}
    flex: 0.5
  gpt-5.4-pro:
    tokens: {input: 30, output: 180}
    long_context: {above: 272000, input: 60, output: 270}
    flex: 0.5
  gpt-5.5:
    tokens: {input: 5, cached: 0.5, output: 30}
    long_context: {above: 272000, input: 10, cached: 1, output: 45}
    fast: 2.5
    flex: 0.5
  gpt-5.5-cyber:
    tokens: {input: 12.5, cached: 1.25, output: 75}
  gpt-5.5-pro:
    tokens: {input: 30, output: 180}
    long_context: {above: 272000, input: 60, output: 270}
    flex: 0.5
  gpt-5.6:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, output: 30}
    long_context: {above: 272000, input: 10, cached: 1, cache_write: 12.5, output: 45}
    fast: 2
    flex: 0.5
  gpt-5.6-cyber:
    tokens: {input: 12.5, cached: 1.25, cache_write: 15.625, output: 75}
    long_context: {above: 272000, input: 25, cached: 2.5, cache_write: 31.25, output: 112.5}
  gpt-5.6-luna:
    tokens: {input: 0.2, cached: 0.02, cache_write: 0.25, output: 1.2}
    long_context: {above: 272000, input: 0.4, cached: 0.04, cache_write: 0.5, output: 1.8}
    fast: 2
    flex: 0.5
  gpt-5.6-sol:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, output: 30}
    long_context: {above: 272000, input: 10, cached: 1, cache_write: 12.5, output: 45}
    fast: 2
    flex: 0.5
  gpt-5.6-terra:
    tokens: {input: 2, cached: 0.2, cache_write: 2.5, output: 12}
    long_context: {above: 272000, input: 4, cached: 0.4, cache_write: 5, output: 18}
    fast: 2
    flex: 0.5
  gpt-6-astra:
    tokens: {input: 10, cached: 1, cache_write: 12.5, output: 50}
    long_context: {above: 272000, input: 20, cached: 2, cache_write: 25, output: 75}
    fast: 2
    ultrafast: 6
    flex: 0.5
  gpt-6-astra-healthcare:
    tokens: {input: 10, cached: 1, output: 50}
    long_context: {above: 272000, input: 20, cached: 2, output: 75}
    fast: 2
  gpt-6-astra-law:
    tokens: {input: 10, cached: 1, output: 50}
    long_context: {above: 272000, input: 20, cached: 2, output: 75}
  gpt-6-cyber:
    tokens: {input: 20, cached: 2, cache_write: 25, output: 100}
    long_context: {above: 272000, input: 40, cached: 4, cache_write: 50, output: 150}
  gpt-6-luna:
    tokens: {input: 0.1, cached: 0.01, cache_write: 0.125, output: 0.5}
    long_context: {above: 272000, input: 0.2, cached: 0.02, cache_write: 0.25, output: 0.75}
    fast: 2
    flex: 0.5
  gpt-6-rosalind:
    tokens: {input: 10, cached: 1, cache_write: 12.5, output: 50}
    long_context: {above: 272000, input: 20, cached: 2, cache_write: 25, output: 75}
  gpt-6-sol:
    tokens: {input: 2, cached: 0.2, cache_write: 2.5, output: 10}
    long_context: {above: 272000, input: 4, cached: 0.4, cache_write: 5, output: 15}
    fast: 2
    flex: 0.5
  gpt-6.1-sol:
    tokens: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    long_context: {above: 272000, input: 4, cached: 0.2, cache_write: 5, output: 15}
    fast: 2
    ultrafast: 6
    flex: 0.5
  gpt-6.1-sol-healthcare:
    tokens: {input: 2, cached: 0.1, output: 10}
    long_context: {above: 272000, input: 4, cached: 0.2, output: 15}
    fast: 2
  gpt-6.1-terra:
    tokens: {input: 1, cached: 0.05, cache_write: 1.25, output: 5}
    long_context: {above: 272000, input: 2, cached: 0.1, cache_write: 2.5, output: 7.5}
    fast: 2
    flex: 0.5
  gpt-6.2-astra:
    tokens: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    long_context: {above: 272000, input: 16, cached: 0.8, cache_write: 20, output: 60}
    fast: 2
    ultrafast: 3
  gpt-6.2-astra-healthcare:
    tokens: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    long_context: {above: 272000, input: 16, cached: 0.8, cache_write: 20, output: 60}
    fast: 2
  gpt-6.2-astra-law:
    tokens: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    long_context: {above: 272000, input: 16, cached: 0.8, cache_write: 20, output: 60}
  gpt-6.2-sol:
    tokens: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    long_context: {above: 272000, input: 4, cached: 0.2, cache_write: 5, output: 15}
    fast: 2
    ultrafast: 3
  gpt-6.2-sol-healthcare:
    tokens: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    long_context: {above: 272000, input: 4, cached: 0.2, cache_write: 5, output: 15}
    fast: 2
  gpt-6.3-astra:
    tokens: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    long_context: {above: 272000, input: 16, cached: 0.8, cache_write: 20, output: 60}
    fast: 2
  gpt-daybreak-blue-latest:
    tokens: {input: 5, cached: 0.5, cache_write: 6.25, output: 30}
    long_context: {above: 272000, input: 10, cached: 1, cache_write: 12.5, output: 45}
  gpt-daybreak-red-latest:
    tokens: {input: 12.5, cached: 1.25, cache_write: 15.625, output: 75}
    long_context: {above: 272000, input: 25, cached: 2.5, cache_write: 31.25, output: 112.5}
  gpt-rosalind-discovery:
    tokens: {input: 5, cached: 0.5, output: 25}
  grok-4.3:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.3-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.5:
    tokens: {input: 2, cached: 0.3, output: 6}
    long_context: {above: 200000, input: 4, cached: 0.6, output: 12}
  grok-4.5-latest:
    tokens: {input: 2, cached: 0.3, output: 6}
    long_context: {above: 200000, input: 4, cached: 0.6, output: 12}
  grok-4.6:
    tokens: {input: 2, cached: 0.5, output: 6}
    long_context: {above: 200000, input: 4, cached: 1, output: 12}
  grok-4.6-latest:
    tokens: {input: 2, cached: 0.5, output: 6}
    long_context: {above: 200000, input: 4, cached: 1, output: 12}
  grok-4.7:
    tokens: {input: 2, cached: 0.5, output: 6}
    long_context: {above: 200000, input: 4, cached: 1, output: 12}
  grok-4.7-latest:
    tokens: {input: 2, cached: 0.5, output: 6}
    long_context: {above: 200000, input: 4, cached: 1, output: 12}
  grok-4.20:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-0309:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-0309-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-0309-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-0309:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-0309-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-0309-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-latest-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-latest-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-beta-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-0304:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-0304-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-0304-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-non-reasoning-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-experimental-beta-reasoning-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-0309:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-beta-0309:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-beta-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-experimental-beta-0304:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-experimental-beta-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-multi-agent-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-non-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-non-reasoning-gv2:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-non-reasoning-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-reasoning:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-reasoning-gv2:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-4.20-reasoning-latest:
    tokens: {input: 1.25, cached: 0.2, output: 2.5}
    long_context: {above: 200000, input: 2.5, cached: 0.4, output: 5}
  grok-build-0.1:
    tokens: {input: 1, cached: 0.2, output: 2}
    long_context: {above: 200000, input: 2, cached: 0.4, output: 4}
  grok-build-latest:
    tokens: {input: 2, cached: 0.3, output: 6}
    long_context: {above: 200000, input: 4, cached: 0.6, output: 12}
  grok-code-fast:
    tokens: {input: 1, cached: 0.2, output: 2}
    long_context: {above: 200000, input: 2, cached: 0.4, output: 4}
  grok-code-fast-1:
    tokens: {input: 1, cached: 0.2, output: 2}
    long_context: {above: 200000, input: 2, cached: 0.4, output: 4}
  grok-code-fast-1-0825:
    tokens: {input: 1, cached: 0.2, output: 2}
    long_context: {above: 200000, input: 2, cached: 0.4, output: 4}
  kimi-k2.5:
    tokens: {input: 0.6, cached: 0.1, output: 3}
  kimi-k2.6:
    tokens: {input: 0.95, cached: 0.16, output: 4}
  kimi-k2.7-code:
    tokens: {input: 0.95, cached: 0.19, output: 4}
  kimi-k3:
    tokens: {input: 3, cached: 0.3, cache_write: 3, cache_write_1h: 6, output: 15}
  kimi-k3.1-pro:
    tokens: {input: 2, cached: 0.2, cache_write: 2, cache_write_1h: 4, output: 10}
  kimi-k3.1-pro-highspeed:
    tokens: {input: 4, cached: 0.2, cache_write: 4, cache_write_1h: 8, output: 20}
  magistral-medium-latest:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  magistral-small-latest:
    tokens: {input: 0.15, cached: 0.015, output: 0.6}
  minimax-m2:
    tokens: {input: 0.3, cached: 0.03, cache_write: 0.375, output: 1.2}
  minimax-m2.1:
    tokens: {input: 0.3, cached: 0.03, cache_write: 0.375, output: 1.2}
  minimax-m2.1-lightning:
    tokens: {input: 0.3, cached: 0.03, cache_write: 0.375, output: 2.4}
  minimax-m2.5:
    tokens: {input: 0.3, cached: 0.03, cache_write: 0.375, output: 1.2}
  minimax-m2.5-lightning:
    tokens: {input: 0.3, cached: 0.03, cache_write: 0.375, output: 2.4}
  minimax-m3:
    tokens: {input: 0.3, cached: 0.06, output: 1.2}
    long_context: {above: 512000, input: 0.6, cached: 0.12, output: 2.4}
  minimax-m3.1-flash:
    tokens: {input: 0.15, cached: 0.015, output: 0.6}
  ministral-3b-2512:
    tokens: {input: 0.1, cached: 0.01, output: 0.1}
  ministral-3b-latest:
    tokens: {input: 0.1, cached: 0.01, output: 0.1}
  ministral-3-3b-2512:
    tokens: {input: 0.1, cached: 0.01, output: 0.1}
  ministral-3-8b-2512:
    tokens: {input: 0.15, cached: 0.015, output: 0.15}
  ministral-3-14b-2512:
    tokens: {input: 0.2, cached: 0.02, output: 0.2}
  ministral-8b-2512:
    tokens: {input: 0.15, cached: 0.015, output: 0.15}
  ministral-8b-latest:
    tokens: {input: 0.15, cached: 0.015, output: 0.15}
  ministral-14b-2512:
    tokens: {input: 0.2, cached: 0.02, output: 0.2}
  ministral-14b-latest:
    tokens: {input: 0.2, cached: 0.02, output: 0.2}
  mistral-code-agent-latest:
    tokens: {input: 0.4, cached: 0.04, output: 2}
  mistral-code-fim-latest:
    tokens: {input: 0.3, cached: 0.03, output: 0.9}
  mistral-code-latest:
    tokens: {input: 0.3, cached: 0.03, output: 0.9}
  mistral-large-3:
    tokens: {input: 0.5, cached: 0.05, output: 1.5}
  mistral-large-4:
    tokens: {input: 0.7, cached: 0.07, output: 2.1}
  mistral-large-4.0:
    tokens: {input: 0.7, cached: 0.07, output: 2.1}
  mistral-large-2512:
    tokens: {input: 0.5, cached: 0.05, output: 1.5}
  mistral-large-latest:
    tokens: {input: 0.7, cached: 0.07, output: 2.1}
  mistral-medium:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-medium-3:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-medium-3.5:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-medium-2604:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-medium-latest:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-small:
    tokens: {input: 0.1, cached: 0.01, output: 0.3}
  mistral-small-2603:
    tokens: {input: 0.15, cached: 0.015, output: 0.6}
  mistral-small-latest:
    tokens: {input: 0.15, cached: 0.015, output: 0.6}
  mistral-tiny:
    tokens: {input: 0.25, cached: 0.025, output: 0.25}
  mistral-vibe-cli-fast:
    tokens: {input: 0.15, cached: 0.015, output: 0.6}
  mistral-vibe-cli-latest:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  mistral-vibe-cli-with-tools:
    tokens: {input: 1.5, cached: 0.15, output: 7.5}
  moonshot-v1-8k:
    tokens: {input: 0.2, output: 2}
  moonshot-v1-32k:
    tokens: {input: 1, output: 3}
  moonshot-v1-128k:
    tokens: {input: 2, output: 5}
  moonshot-v1-auto:
    tokens: {input: 2, output: 5}
  o1:
    tokens: {input: 15, cached: 7.5, output: 60}
  o1-pro:
    tokens: {input: 150, output: 600}
  o3:
    tokens: {input: 2, cached: 0.5, output: 8}
    fast: 1.75
    flex: 0.5
  o3-mini:
    tokens: {input: 1.1, cached: 0.55, output: 4.4}
  o3-pro:
    tokens: {input: 20, output: 80}
  o4-mini:
    tokens: {input: 1.1, cached: 0.275, output: 4.4}
    fast: 1.818182
    flex: 0.5
  open-mistral-nemo:
    tokens: {input: 0.3, cached: 0.03, output: 0.3}
  pixtral-large-latest:
    tokens: {input: 2, cached: 0.2, output: 6}
  zai-glm-5:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  zai-glm-5.2:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  zai-glm-5.3:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  zai-glm-5.3-flash:
    tokens: {input: 0.15, cached: 0.03, output: 0.5}
  zai-glm-5.4:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
  zai-glm-latest:
    tokens: {input: 1.4, cached: 0.14, output: 4.4}
