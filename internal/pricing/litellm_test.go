package pricing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
)

const publicList = `{
	"about": "not a model",
	"gpt-90": {"litellm_provider": "openai", "mode": "responses", "input_cost_per_token": 3e-6, "output_cost_per_token": 9e-6,
		"input_cost_per_token_priority": 7.5e-6, "input_cost_per_token_above_300k_tokens": 6e-6, "output_cost_per_token_above_300k_tokens": 12e-6},
	"gpt-90-2030-01-01": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 1, "output_cost_per_token": 1},
	"gpt-91": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": -1, "output_cost_per_token": "free"},
	"reseller/gpt-90": {"litellm_provider": "reseller", "mode": "chat", "input_cost_per_token": 1e-6, "output_cost_per_token": 1e-6},
	"claude-opus-5": {"litellm_provider": "anthropic", "mode": "chat", "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6,
		"cache_creation_input_token_cost_above_1hr": 3e-6}
}`

func refreshed(t *testing.T, text []byte) *Table {
	path := filepath.Join(t.TempDir(), "refreshed.yaml")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	table, err := Load(config.Insights{RefreshedPrices: path})
	require.NoError(t, err)
	return table
}

func fastRates(table *Table, model string, input int64) Rates {
	rates, _ := table.Rates(model, &chroniclev1.ModelCall{
		OwnProvider: true, Tier: chroniclev1.ServiceTier_SERVICE_TIER_FAST,
		Basis: chroniclev1.UsageBasis_USAGE_BASIS_CALL, Usage: &chroniclev1.Usage{InputTokens: &input},
	})
	return rates.Times(1e6)
}

func TestRefreshedPrices(t *testing.T) {
	day := time.Date(2099, 1, 2, 0, 0, 0, 0, time.UTC)
	earlier := "date: 2098-01-01\nproviders: {gpt-89: {tokens: {input: 4, output: 4}}}"
	text, priced, err := Convert(strings.NewReader(publicList), day, []byte(earlier))
	require.NoError(t, err)
	assert.Equal(t, 2, priced)

	table := refreshed(t, text)
	assert.Equal(t, "2099-01-02", table.ProviderDate())
	assert.NotEqual(t, Default().Version(), table.Version())
	assert.Contains(t, table.Thresholds(), int64(300_000))
	assert.InDelta(t, 2.5*3, fastRates(table, "gpt-90", 300_000).Input, 1e-9)
	assert.InDelta(t, 2.5*12, fastRates(table, "gpt-90", 300_001).Output, 1e-9)
	assert.InDelta(t, 2*3, fastRates(table, "claude-opus-5", 1).HourCacheWrite, 1e-9, "a speed that the list dropped")
	assert.InDelta(t, 4, fastRates(table, "gpt-89", 1).Input, 1e-9, "a model that the list dropped")
	assert.Equal(t, fastRates(Default(), "gpt-5.5", 1), fastRates(table, "gpt-5.5", 1))

	stale, _, err := Convert(strings.NewReader(publicList), day.AddDate(-90, 0, 0), nil)
	require.NoError(t, err)
	for _, ignored := range [][]byte{stale, []byte("{")} {
		assert.Equal(t, fastRates(Default(), "claude-opus-5", 1), fastRates(refreshed(t, ignored), "claude-opus-5", 1))
	}
}

func TestConvertRefusesWhatIsNoPriceList(t *testing.T) {
	for _, text := range []string{"", "<html>", "[]", "{}", `{"a": {"mode": []}}`} {
		_, _, err := Convert(strings.NewReader(text), time.Now(), nil)
		assert.ErrorContains(t, err, "LiteLLM's format", text)
	}
}
