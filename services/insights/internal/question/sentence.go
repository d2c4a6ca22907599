package question

import (
	"regexp"
	"slices"
	"strings"
)

// A sentence is what is still unread of a question.
type sentence struct {
	text string
	// quoted is the phrases in quotes, and pasted is what followed a colon or a line break. Neither
	// is read for dates or names.
	quoted []string
	pasted string
}

var (
	quotes = pattern("\"([^\"]+)\"|“([^”]+)”|`([^`]*\\s[^`]*)`")
	paste  = pattern(`(?s)(?::\s|\n)(.*)`)
)

func newSentence(text string) *sentence {
	s := &sentence{text: strings.NewReplacer("’", "'", "\uFEFF", "").Replace(strings.TrimSpace(text))}
	for s.take(quotes(), func(m []string) bool {
		s.quoted = append(s.quoted, m[1]+m[2]+m[3])
		return true
	}) {
	}
	s.take(paste(), func(m []string) bool {
		s.pasted = m[1]
		return true
	})
	s.text = strings.ReplaceAll(s.text, "`", "")
	s.tidy()
	return s
}

func (s *sentence) tidy() {
	s.text = strings.Join(strings.FieldsFunc(s.text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\u00a0' }), " ")
}

// take removes the first match that accept agrees to, and reports whether there was one. A nil accept agrees to any.
func (s *sentence) take(p *regexp.Regexp, accept func(groups []string) bool) bool {
	for _, at := range p.FindAllStringSubmatchIndex(s.text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			if at[2*i] >= 0 {
				groups[i] = s.text[at[2*i]:at[2*i+1]]
			}
		}
		if accept == nil || accept(groups) {
			s.text = s.text[:at[0]] + " " + s.text[at[1]:]
			s.tidy()
			return true
		}
	}
	return false
}

const (
	who = `(?:i|we|anyone|anybody|someone|somebody)`
	// doing is the verbs that say only that there was work. They go when they follow the subject, so
	// that "did I fix the build" is about the build.
	doing = `(?:work(?:ed|ing)?|d(?:o|id|one|oing)|deal(?:t|ing)?|look(?:ed|ing)?|handled?|fix(?:ed)?|solved?|touch(?:ed)?|chang(?:e|ed|ing)|` +
		`edit(?:ed|ing)?|modif(?:y|ied)|ma[kd]e|buil[dt]|writ(?:e|ten)|wrote|add(?:ed)?|implement(?:ed)?|us(?:e|ed|ing)|s(?:ee|aw|een)|hit|` +
		`ha(?:ve|d)|g[eo]t(?: done)?|r[au]n into|c[ao]me across|set up|tr(?:y|ied)(?: to)?|ask(?:ed)?|discuss(?:ed)?|talk(?:ed)?|` +
		`investigated?|encounter(?:ed)?|accomplish(?:ed)?|finish(?:ed)?|ship(?:ped)?|up to)`
)

var (
	subject = pattern(`\b(?:` + who + `|my|our)\b`)
	framing = pattern(`\b(?:(?:did|do|have|has|had|was|were|am|are) )?` + who + `(?:'ve|'d|'m)?(?: (?:ever|else|already|last|first|been|just|previously|actually|(?:on|in) (?:my|the|our) (?:team|org)))*(?: ` + doing + `)?\b` +
		`|\b(?:(?:any|some)thing|work|stuff) (?:related to|relating to|to do with|about|like|regarding|involving)\b` +
		`|\b(?:which|what|any|the|my) (?:sessions?|conversations?|chats?) (?:` + doing + `|created?|opened|mention(?:s|ed)?|introduced|was|were|is|are|about|where)\b` +
		`|^(?:please )?(?:(?:can|could) you )?(?:tell me|show(?: me)?|remind me|find(?: me)?|list|summari[sz]e|give me)(?: (?:all|my))?(?: (?:the )?(?:sessions?|work|activity))?\b` +
		`|^what (?:(?:was|is|went) wrong with|cause[sd]|was the (?:root )?(?:cause|reason) (?:of|for))\b|\bdecided? (?:about|on)\b` +
		`|^who (?:has |else )*` + doing + `\b|\bc[ao]mes? up\b|\bhappen(?:ed)?\b|\b(?:which|what|how many) sessions?\b|^what (?:(?:was|got|has) )?(?:done|changed)\b|\bmy (?:work|sessions|history)\b`)
)

// filler is the words that never tell one turn from another.
var filler = strings.Fields(`a about after again all already also am an and any anything are around as at be been before being both but by can
could did didn't do does doing done don't during each else ever for from had has have having he her here hers him his how i if in into is it it's
its just many me much my of off on once or our out over please regarding she should so some something such than that that's the their them then
there these they this those to too up us very was we were what what's when where whether which while who whom whose why will with would yet you your`)

func bare(word string) string {
	return strings.TrimSuffix(strings.TrimFunc(word, func(r rune) bool { return !isWordy(r) && r != '#' && r != '_' }), "'s")
}

func isFiller(word string) bool {
	word = strings.ToLower(bare(word))
	return word == "" || slices.Contains(filler, word)
}

var vessel = pattern(`^(.*(?-i:[a-z])) (?:apis?|logic|module|functionality|stuff|things)$`)

// Gist is the topic and its keywords without a last word that any topic could have. In a short
// phrase such a word takes half of the meaning, so that "shipping API" would be as near
// to any API as to shipping.
func (q Question) Gist() (topic, keywords string) {
	return vessel().ReplaceAllString(q.Topic, "$1"), vessel().ReplaceAllString(q.Keywords, "$1")
}

// mostKeywords is well within what a search takes.
const mostKeywords = 30

// topic returns what is left without the framing, and its telling words.
func (s *sentence) topic() (topic, keywords string) {
	for s.take(framing(), nil) {
	}
	words := strings.Fields(s.text)
	for len(words) > 0 && isFiller(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && isFiller(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	var telling []string
	for _, phrase := range s.quoted {
		telling = append(telling, `"`+strings.ReplaceAll(phrase, `"`, " ")+`"`)
	}
	pasted := strings.Fields(s.pasted)
	for _, word := range slices.Concat(words, pasted) {
		if word = strings.ReplaceAll(bare(word), `"`, " "); !isFiller(word) && len(telling) < mostKeywords && !slices.Contains(telling, word) {
			telling = append(telling, word)
		}
	}
	if len(telling) == 0 {
		return "", ""
	}
	return strings.Trim(strings.Join(slices.Concat(words, s.quoted, pasted), " "), " ?!.,;"), strings.Join(telling, " ")
}
