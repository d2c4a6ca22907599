// Package pricing puts a price on model calls. What a log recorded wins; the price table fills in
// the rest, and a model that it does not know is unpriced, never free.
package pricing

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"sync"

	"github.com/cespare/xxhash/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/chronicle/chronicle/internal/platform/config"
)

var (
	//go:embed prices.yaml
	copilotPrices []byte
	//go:embed providers.yaml
	providerPrices []byte
)

// rememberedNames is far more spellings than one report meets.
const rememberedNames = 1024

// A Table is the prices in force. It is safe for concurrent use.
type Table struct {
	override  file
	refreshed []byte
	annual    bool
	version   string
	// merged is lazy because every command starts the service, and few of them need prices.
	merged  func() lists
	entries *lru.Cache[string, *entry]
}

// lists is all the price files as one.
type lists struct {
	file
	providerDate string
}

// Load returns the built-in prices, with any that were refreshed, overridden by the settings. Its errors
// name the file and the fault.
func Load(settings config.Insights) (*Table, error) {
	t := &Table{annual: settings.Billing == config.BillingPremiumRequests}
	var text []byte
	if settings.PricesFile != "" {
		var err error
		if text, err = readFile(settings.PricesFile); err == nil {
			t.override, err = parse(text)
		}
		if err != nil {
			return nil, fmt.Errorf("price file %s: %w", settings.PricesFile, err)
		}
	}
	t.refreshed, _ = readFile(settings.RefreshedPrices) // few people have one, and the built-in prices stand in for it
	t.version = fmt.Sprintf("%x %x %x %x %t", xxhash.Sum64(copilotPrices), xxhash.Sum64(providerPrices), xxhash.Sum64(t.refreshed), xxhash.Sum64(text), t.annual)
	t.merged = sync.OnceValue(t.merge)
	t.entries, _ = lru.New[string, *entry](rememberedNames) // fails only for a size below one
	return t, nil
}

// Default returns the built-in prices.
func Default() *Table {
	t, _ := Load(config.Insights{}) // only an override can be wrong
	return t
}

func builtIn(text []byte) file {
	f, err := parse(text)
	if err != nil {
		panic("the built-in prices are wrong: " + err.Error())
	}
	return f
}

func (t *Table) merge() lists {
	f, providers := builtIn(copilotPrices), builtIn(providerPrices)
	// After an upgrade, the built-in list can be the newer one.
	if refreshed, err := parse(t.refreshed); err == nil && refreshed.Date >= providers.Date {
		update(providers.Providers, refreshed.Providers)
		providers.Date = refreshed.Date
	}
	for name, dropped := range f.Providers {
		m := providers.Providers[name]
		m.Tokens, m.LongContext = cmp.Or(m.Tokens, dropped.Tokens), cmp.Or(m.LongContext, dropped.LongContext)
		m.factors, m.date = m.or(dropped.factors), cmp.Or(m.date, providers.Date)
		providers.Providers[name] = m
	}
	f.Providers = providers.Providers
	if update(f.Providers, t.override.Providers); len(t.override.Providers) > 0 {
		providers.Date = t.override.Date
	}
	f.Date, f.PremiumRequest = cmp.Or(t.override.Date, f.Date), cmp.Or(t.override.PremiumRequest, f.PremiumRequest)
	maps.Copy(f.Aliases, t.override.Aliases)
	maps.Copy(f.Models, t.override.Models)
	return lists{f, providers.Date}
}

// Version changes whenever a price does.
func (t *Table) Version() string { return t.version }

// Date is the day on which Copilot's prices were current.
func (t *Table) Date() string { return t.merged().Date }

// ProviderDate is the day on which the providers' own prices were current.
func (t *Table) ProviderDate() string { return t.merged().providerDate }

// PremiumRequest is the price of one premium request in dollars.
func (t *Table) PremiumRequest() float64 { return *t.merged().PremiumRequest }

// Cheaper returns the model to suggest in place of a costly one, or "".
func (t *Table) Cheaper(name string) string { return t.lookUp(name).copilot.Cheaper }

// Name returns the one spelling of a model that logs and price lists spell in many ways.
func (t *Table) Name(logged string) string { return t.lookUp(logged).name }

// An entry is all that the lists say of a model, as one log spells it.
type entry struct {
	name string
	// copilot is what Copilot charges, and provider what the model's maker does.
	copilot, provider model
	// regional is true if the spelling itself names a region.
	regional bool
}

func (t *Table) lookUp(logged string) *entry {
	if e, ok := t.entries.Get(logged); ok {
		return e
	}
	f, e := t.merged(), &entry{name: normalise(logged)}
	// The person's own file may have a price or an alias for just this spelling.
	_, asCopilot := f.Models[e.name]
	_, asProvider := f.Providers[e.name]
	if !asCopilot && !asProvider && f.Aliases[e.name] == "" {
		e.name, e.regional = Canonical(logged), namesRegion(logged)
	}
	if _, listed := f.Models[logged]; !listed {
		e.name = cmp.Or(f.Aliases[e.name], e.name)
	}
	e.copilot, e.provider = f.Models[e.name], f.Providers[e.name]
	// The person's price for a model holds whoever bills it, unless they gave the provider's as well.
	_, apart := t.override.Providers[e.name]
	if own := t.override.Models[e.name]; own.Tokens != nil && !apart {
		own.factors = own.or(e.provider.factors)
		e.provider = own
	}
	t.entries.Add(logged, e)
	return e
}
