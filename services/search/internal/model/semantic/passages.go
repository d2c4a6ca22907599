package semantic

import (
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// passagesVersion goes up whenever the same turn would give other passages, so that all are embedded again.
const passagesVersion = "1"

const (
	// passageLength is the most characters in a passage: somewhat more than the built-in model reads.
	passageLength = 600
	// standsAlone is the fewest words of a response that mean something without their prompt.
	standsAlone = 20
)

// passages returns the texts that stand for a turn, each of which gets a vector. The prompt and the
// response are kept apart, since one vector for both matches a question about either less well.
func passages(turn *chroniclev1.Turn) (texts []string) {
	prompt, response := prose(turn.GetPrompt(), passageLength), prose(turn.GetResponse(), passageLength)
	named := headline.Substantial(prompt)
	if named {
		texts = append(texts, prompt)
	}
	switch {
	case strings.Count(response, " ")+1 >= standsAlone:
		return append(texts, response)
	case !headline.Substantial(response):
		return texts
	case named:
		return append(texts, limits.Cut(prompt, passageLength/2)+" "+response)
	}
	return append(texts, response)
}

// prose returns the start of a text on one line. Fenced code goes last, so the cut takes it first.
func prose(text string, length int) string {
	var words, code []string
	for i, part := range strings.Split(text, "```") {
		if fields := strings.Fields(limits.Cut(part, 2*length)); i%2 == 0 {
			words = append(words, fields...)
		} else {
			code = append(code, fields...)
		}
	}
	return limits.Cut(strings.Join(append(words, code...), " "), length)
}
