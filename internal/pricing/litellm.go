package pricing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// PublicList is the address of LiteLLM's price list, from which providers.yaml is made.
const PublicList = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"

const largestList = 64 << 20

// sellers are those whose prices are taken, as the list names them. The first to sell a model sets its price.
var sellers = []string{"anthropic", "openai", "gemini", "xai", "deepseek", "mistral", "moonshot", "zai", "minimax"}

// clouds go on selling the Claude models that Anthropic has retired.
var clouds = []string{"bedrock_converse", "bedrock", "vertex_ai-anthropic_models"}

var (
	// notForCode matches the models that no coding agent runs on.
	notForCode = lazily(`^ft:|audio|realtime|search|tts|image|vision|robotics|voxtral|computer-use`)
	longInput  = lazily(`^input_cost_per_token(_above_(\d+)k_tokens)$`)
	plainName  = lazily(`^[a-z0-9][a-z0-9.-]{0,99}$`)
)

// Convert makes a price file of a list in LiteLLM's format, and returns it with the number of models that
// the list priced. earlier is the last result, if any: its models are kept where the list has dropped them.
func Convert(list io.Reader, day time.Time, earlier []byte) (text []byte, priced int, err error) {
	encoded, err := io.ReadAll(io.LimitReader(list, largestList+1))
	if err != nil {
		return nil, 0, err
	}
	if len(encoded) > largestList {
		return nil, 0, fmt.Errorf("it is larger than %d MiB", largestList>>20)
	}
	var listed map[string]any
	if err := json.Unmarshal(encoded, &listed); err != nil {
		return nil, 0, fmt.Errorf("it is not a price list in LiteLLM's format: %w", err)
	}
	models := modelsIn(listed)
	if len(models) == 0 {
		return nil, 0, errors.New("it has no prices in LiteLLM's format")
	}
	f, err := parse(earlier)
	if err != nil {
		f = file{Providers: map[string]model{}}
	}
	f.Date, f.Source = day.Format(time.DateOnly), "LiteLLM's model_prices_and_context_window.json (MIT licence, Berri AI)"
	update(f.Providers, models)

	written := bytes.NewBufferString("# Written by `chronicle prices refresh`. Token prices are dollars for a million.\n")
	encoder := yaml.NewEncoder(written)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(f), encoder.Close()); err != nil {
		return nil, 0, err
	}
	if written.Len() > largestFile {
		return nil, 0, errors.New("its prices take more than 1 MiB")
	}
	return written.Bytes(), len(models), nil
}

// A listing is one entry of the list. Its prices are dollars for one token.
type listing map[string]any

func modelsIn(listed map[string]any) map[string]model {
	// The shortest spelling comes first, as it stands for the model's current snapshot.
	names := slices.SortedFunc(maps.Keys(listed), func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	models, inRegion := map[string]model{}, map[string]float64{}
	for _, seller := range slices.Concat(sellers, clouds) {
		for _, name := range names {
			l, _ := listed[name].(map[string]any)
			if l["litellm_provider"] != seller || l["mode"] != "chat" && l["mode"] != "responses" || notForCode().MatchString(name) {
				continue
			}
			key, m := Canonical(name), listing(l).model()
			_, taken := models[key]
			switch {
			case m.Tokens == nil || m.check() != nil || !plainName().MatchString(key) || key != normalise(key):
			case strings.HasPrefix(name, "us.anthropic."):
				inRegion[key] = *m.Tokens.Input
			case !taken && !namesRegion(name) && (slices.Contains(sellers, seller) || strings.HasPrefix(key, "claude-")):
				models[key] = m
			}
		}
	}
	for key, price := range inRegion {
		if m, ok := models[key]; ok && m.Regional == nil && price > *m.Tokens.Input {
			m.Regional = ratio(&price, m.Tokens.Input)
			models[key] = m
		}
	}
	return models
}

func (l listing) model() model {
	m := model{Tokens: l.prices("")}
	if m.Tokens == nil {
		return m
	}
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if match := longInput().FindStringSubmatch(key); match != nil && m.LongContext == nil {
			thousands, _ := strconv.ParseInt(match[2], 10, 32)
			if p := l.prices(match[1]); p != nil && thousands*1000 >= leastThreshold {
				m.LongContext = &longContext{Above: thousands * 1000, tokenPrices: *p}
			}
		}
	}
	tier := func(name string) *float64 { return ratio(l.figure("input_cost_per_token_"+name, 1e6), m.Tokens.Input) }
	extras, _ := l["provider_specific_entry"].(map[string]any)
	m.factors = factors{
		Fast: cmp.Or(listing(extras).figure("fast", 1), tier("priority")), Ultrafast: tier("ultrafast"), Flex: tier("flex"),
		Regional: listing(extras).figure("us", 1),
	}
	return m
}

// prices returns the token prices whose keys end in a suffix. A model that is listed as free has none.
func (l listing) prices(suffix string) *tokenPrices {
	price := func(key string) *float64 { return l.figure(key+suffix, 1e6) }
	p := &tokenPrices{
		Input: price("input_cost_per_token"), Output: price("output_cost_per_token"), Cached: price("cache_read_input_token_cost"),
		CacheWrite: price("cache_creation_input_token_cost"), HourCacheWrite: price("cache_creation_input_token_cost_above_1hr"),
	}
	if p.Input == nil || p.Output == nil {
		return nil
	}
	return p
}

// figure returns a positive number, scaled, or nil.
func (l listing) figure(key string, scale float64) *float64 {
	if n, _ := l[key].(float64); tidy(n*scale) > 0 {
		return new(tidy(n * scale))
	}
	return nil
}

func ratio(price, standard *float64) *float64 {
	if price == nil || *price > *standard*highestPrice {
		return nil
	}
	return new(tidy(*price / *standard))
}

// tidy rounds off what floating point adds to a decimal figure.
func tidy(n float64) float64 { return math.Round(n*1e6) / 1e6 }
