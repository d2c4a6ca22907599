package elastic

import (
	"fmt"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
)

const (
	// saturation is BM25's k1.
	saturation = 1.2
	// tagScore is what a tag scores: as much as a rare word.
	tagScore = 8
	// otherFields is how much a match counts in a field other than its best.
	otherFields = 0.3
)

// boost is what a field's weight comes to. A weight multiplies a term's count, and BM25 gives less
// for each further occurrence.
func boost(field int) float64 {
	weight := document.Weights[field]
	return weight * (saturation + 1) / (weight + saturation)
}

// match returns the query for turns that have any of the phrases.
func match(phrases ...query.Phrase) object {
	var ways []object
	var tags []string
	for _, phrase := range phrases {
		if strings.Contains(phrase[0], "#") {
			tags = append(tags, phrase[0])
			continue
		}
		fields := make([]string, len(textFields))
		for i, field := range textFields {
			fields[i] = fmt.Sprintf("%s^%.2f", field, boost(i))
		}
		ways = append(ways, object{"multi_match": object{"query": strings.Join(phrase, " "), "type": "phrase", "fields": fields, "tie_breaker": otherFields}})
	}
	// However many tags a long path gives, they count as three against the engine's limit on clauses.
	for i, field := range textFields {
		if len(tags) > 0 && i != document.Body {
			ways = append(ways, object{"terms": object{field: tags, "boost": tagScore * boost(i)}})
		}
	}
	return object{"dis_max": object{"queries": ways}}
}
