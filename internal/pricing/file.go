package pricing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	largestFile = 1 << 20
	// highestPrice is far above any real price or multiplier, and keeps sums far from overflow.
	highestPrice = 10_000
)

// file is the format of every price file.
type file struct {
	Date           string            `yaml:"date"`
	Source         string            `yaml:"source,omitempty"`
	PremiumRequest *float64          `yaml:"premium_request,omitempty"`
	Aliases        map[string]string `yaml:"aliases,omitempty"`
	// Models has what Copilot charges, and Providers what each model's maker does.
	Models    map[string]model `yaml:"models,omitempty"`
	Providers map[string]model `yaml:"providers,omitempty"`
}

type model struct {
	Tokens           *tokenPrices `yaml:"tokens,omitempty,flow"`
	LongContext      *longContext `yaml:"long_context,omitempty,flow"`
	factors          `yaml:",inline"`
	Multiplier       *float64 `yaml:"multiplier,omitempty"`
	AnnualMultiplier *float64 `yaml:"annual_multiplier,omitempty"`
	Cheaper          string   `yaml:"cheaper,omitempty"`
	// date is that of the file which had the entry.
	date string
}

// tokenPrices are dollars for a million tokens.
type tokenPrices struct {
	Input          *float64 `yaml:"input"`
	Cached         *float64 `yaml:"cached,omitempty"`
	CacheWrite     *float64 `yaml:"cache_write,omitempty"`
	HourCacheWrite *float64 `yaml:"cache_write_1h,omitempty"`
	Output         *float64 `yaml:"output"`
}

type longContext struct {
	Above       int64 `yaml:"above"`
	tokenPrices `yaml:",inline"`
}

// factors multiply every token price of a call that was served in some special way.
type factors struct {
	Fast      *float64 `yaml:"fast,omitempty"`
	Ultrafast *float64 `yaml:"ultrafast,omitempty"`
	Flex      *float64 `yaml:"flex,omitempty"`
	Regional  *float64 `yaml:"regional,omitempty"`
}

// or fills in the factors that f lacks.
func (f factors) or(other factors) factors {
	return factors{cmp.Or(f.Fast, other.Fast), cmp.Or(f.Ultrafast, other.Ultrafast), cmp.Or(f.Flex, other.Flex), cmp.Or(f.Regional, other.Regional)}
}

// update adds newer prices to a list. What they no longer mention stays, since old sessions still need it.
func update(list, newer map[string]model) {
	for name, m := range newer {
		m.factors = m.or(list[name].factors)
		list[name] = m
	}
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
	f := file{Date: date.Format(time.DateOnly), Source: written.Source, PremiumRequest: written.PremiumRequest, Aliases: map[string]string{}}
	for alias, name := range written.Aliases {
		f.Aliases[normalise(alias)] = normalise(name)
	}
	if f.Models, err = parseModels(written.Models, f.Date); err != nil {
		return file{}, err
	}
	f.Providers, err = parseModels(written.Providers, f.Date)
	return f, err
}

func parseModels(written map[string]model, date string) (map[string]model, error) {
	models := make(map[string]model, len(written))
	for _, name := range slices.Sorted(maps.Keys(written)) {
		m, key := written[name], normalise(name)
		if _, twice := models[key]; twice {
			return nil, fmt.Errorf("model %s is listed twice, in different spellings", name)
		}
		if err := m.check(); err != nil {
			return nil, fmt.Errorf("model %s: %w", name, err)
		}
		m.date = date
		models[key] = m
	}
	return models, nil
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
	figures := []*float64{m.Multiplier, m.AnnualMultiplier, m.Fast, m.Ultrafast, m.Flex, m.Regional}
	for _, p := range lists {
		if p == nil {
			continue
		}
		if p.Input == nil || p.Output == nil {
			return errors.New("token prices need both input and output")
		}
		figures = append(figures, p.Input, p.Cached, p.CacheWrite, p.HourCacheWrite, p.Output)
	}
	if slices.ContainsFunc(figures, func(figure *float64) bool { return !plausible(figure) }) {
		return fmt.Errorf("prices and multipliers must be from 0 to %d", highestPrice)
	}
	return nil
}

func plausible(figure *float64) bool { return figure == nil || *figure >= 0 && *figure <= highestPrice }
