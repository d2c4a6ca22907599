// Package pricing puts a price on model calls. What a log recorded wins; the price table fills in
// the rest, and a model that it does not know is unpriced, never free.
package pricing

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/chronicle/chronicle/internal/platform/config"
)

//go:embed prices.yaml
var builtIn []byte

const (
	largestFile = 1 << 20
	// highestPrice is far above any real price or multiplier, and keeps sums far from overflow.
	highestPrice = 10_000
)

// file is the format of prices.yaml.
type file struct {
	Date           string            `yaml:"date"`
	PremiumRequest *float64          `yaml:"premium_request"`
	Aliases        map[string]string `yaml:"aliases"`
	Models         map[string]model  `yaml:"models"`
}

type model struct {
	Tokens           *tokenPrices `yaml:"tokens"`
	LongContext      *longContext `yaml:"long_context"`
	Multiplier       *float64     `yaml:"multiplier"`
	AnnualMultiplier *float64     `yaml:"annual_multiplier"`
	Cheaper          string       `yaml:"cheaper"`
}

// tokenPrices are dollars for a million tokens. Cached tokens with no price of their own cost the same as input.
type tokenPrices struct {
	Input      *float64 `yaml:"input"`
	Cached     *float64 `yaml:"cached"`
	CacheWrite *float64 `yaml:"cache_write"`
	Output     *float64 `yaml:"output"`
}

type longContext struct {
	Above       int64 `yaml:"above"`
	tokenPrices `yaml:",inline"`
}

// A Table is the prices in force. It is safe for concurrent use.
type Table struct {
	override file
	annual   bool
	version  string
	// merged is lazy because every command starts the service, and few of them need prices.
	merged func() file
}

// Load returns the built-in prices, overridden by the settings. Its errors name the file and the fault.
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
	t.version = fmt.Sprintf("%x %t", sha256.Sum256(slices.Concat(builtIn, text)), t.annual)
	t.merged = sync.OnceValue(t.merge)
	return t, nil
}

// Default returns the built-in prices.
func Default() *Table {
	t, _ := Load(config.Insights{}) // only an override can be wrong
	return t
}

func (t *Table) merge() file {
	f, err := parse(builtIn)
	if err != nil {
		panic("the built-in prices are wrong: " + err.Error())
	}
	f.Date, f.PremiumRequest = cmp.Or(t.override.Date, f.Date), cmp.Or(t.override.PremiumRequest, f.PremiumRequest)
	maps.Copy(f.Aliases, t.override.Aliases)
	maps.Copy(f.Models, t.override.Models)
	return f
}

// Version changes whenever a price does.
func (t *Table) Version() string { return t.version }

// Date is the day on which the prices were current.
func (t *Table) Date() string { return t.merged().Date }

// PremiumRequest is the price of one premium request in dollars.
func (t *Table) PremiumRequest() float64 { return *t.merged().PremiumRequest }

// Cheaper returns the model to suggest in place of a costly one, or "".
func (t *Table) Cheaper(name string) string { return t.model(name).Cheaper }

func (t *Table) model(name string) model {
	f := t.merged()
	if m, ok := f.Models[name]; ok {
		return m
	}
	return f.Models[t.Name(name)]
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, largestFile+1))
	if len(text) > largestFile {
		return nil, errors.New("it is larger than 1 MiB")
	}
	return text, err
}

func parse(text []byte) (file, error) {
	var written file
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&written); err != nil && !errors.Is(err, io.EOF) {
		return file{}, err
	}
	date, err := time.Parse("2006-1-2", written.Date)
	if err != nil {
		return file{}, fmt.Errorf("date must be the day on which the prices were current, such as 2026-08-01, not %q", written.Date)
	}
	if !plausible(written.PremiumRequest) {
		return file{}, fmt.Errorf("premium_request must be from 0 to %d", highestPrice)
	}
	f := file{Date: date.Format(time.DateOnly), PremiumRequest: written.PremiumRequest, Aliases: map[string]string{}, Models: map[string]model{}}
	for alias, name := range written.Aliases {
		f.Aliases[normalise(alias)] = normalise(name)
	}
	for _, name := range slices.Sorted(maps.Keys(written.Models)) {
		if _, twice := f.Models[normalise(name)]; twice {
			return file{}, fmt.Errorf("model %s is listed twice, in different spellings", name)
		}
		if err := written.Models[name].check(); err != nil {
			return file{}, fmt.Errorf("model %s: %w", name, err)
		}
		f.Models[normalise(name)] = written.Models[name]
	}
	return f, nil
}

func (m model) check() error {
	lists := []*tokenPrices{m.Tokens}
	if m.LongContext != nil {
		if m.LongContext.Above <= 0 || m.Tokens == nil {
			return errors.New("long_context needs a positive `above`, and `tokens` for the calls below it")
		}
		if above := m.LongContext.Above; above < leastThreshold || above%thresholdStep != 0 {
			return fmt.Errorf("long_context's `above` must be a multiple of %d, and at least %d", thresholdStep, leastThreshold)
		}
		lists = append(lists, &m.LongContext.tokenPrices)
	}
	figures := []*float64{m.Multiplier, m.AnnualMultiplier}
	for _, p := range lists {
		if p == nil {
			continue
		}
		if p.Input == nil || p.Output == nil {
			return errors.New("token prices need both input and output")
		}
		figures = append(figures, p.Input, p.Cached, p.CacheWrite, p.Output)
	}
	if slices.ContainsFunc(figures, func(figure *float64) bool { return !plausible(figure) }) {
		return fmt.Errorf("prices and multipliers must be from 0 to %d", highestPrice)
	}
	return nil
}

func plausible(figure *float64) bool { return figure == nil || *figure >= 0 && *figure <= highestPrice }
