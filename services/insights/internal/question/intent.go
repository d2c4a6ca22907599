package question

import (
	"regexp"
	"slices"
)

// An Intent is what a question asks for.
type Intent string

// The intents.
const (
	// Related asks for the sessions about a topic, and Fix for what ended an error.
	Related Intent = "related"
	Fix     Intent = "fix"
	// Work asks for all the sessions that fit, and Last for the latest.
	Work Intent = "work"
	Last Intent = "last"

	FilesEdited  Intent = "files-edited"
	FilesRead    Intent = "files-read"
	PullRequests Intent = "pull-requests"
	Issues       Intent = "issues"
	Commits      Intent = "commits"
	Cost         Intent = "cost"
	Models       Intent = "models"
	Tools        Intent = "tools"
)

const asksFor = `(?:\b(?:which|what|how many|list|show(?: me)?|any|my)|^)(?: ?\b(?:the|all|my|of|were|are|other|new|source))* ?\b`

var (
	making  = pattern(`\b(?:open(?:ed)?|created?|ma[kd]e|merged?|filed?|raised?|submit(?:ted)?|push(?:ed)?|land(?:ed)?|ship(?:ped)?|commit(?:ted)?)\b`)
	reading = pattern(`\b(?:read|view(?:ed)?|open(?:ed)?|look(?:ed)? at)\b`)
	// predicate is the words that go with a question about facts, and are no part of its topic.
	predicate = pattern(`\b(?:edit(?:ed)?|changed?|modif(?:y|ied)|touch(?:ed)?|updated?|read|view(?:ed)?|look(?:ed)? at|open(?:ed)?|created?|ma[kd]e|merged?|` +
		`filed?|closed?|raised?|submit(?:ted)?|push(?:ed)?|mention(?:ed)?|review(?:ed)?|us(?:e|ed|ing)|r[au]n|call(?:ed)?|spen[dt]|costs?|burn(?:ed|t)?|` +
		`(?:the )?most(?: often)?|usually|in total|so far|altogether|money|got|work(?:ed)? on|work)\b`)
)

// An asking is one way to ask for facts. The first that fits wins.
type asking struct {
	intent Intent
	words  func() *regexp.Regexp
	// everyday is true for words that are common outside software, and so count only in a personal question.
	everyday bool
}

var askings = []asking{
	{Work, pattern(`\bhow (?:much time|long)(?: (?:did|have) (?:i|we) spen[dt])\b`), true},
	{Models, pattern(asksFor + `(?:ai |llm |language )?(?:models?|llms?)\b`), true},
	{Cost, pattern(`\bhow many (?:tokens|(?:ai )?credits|premium requests|dollars)\b|\bcost(?: me| us)?\W*$|\b(?:my|our) (?:total )?(?:spend(?:ing)?|costs?|(?:token )?usage)\W*$`), false},
	{Cost, pattern(`\b(?:how much(?: money)?|what) (?:did|have|do|am|are) (?:i|we) (?:been )?(?:spen[dt]|spending|pa(?:y|id))\b`), true},
	{FilesEdited, pattern(asksFor + `files?\b`), false},
	{PullRequests, pattern(asksFor + `(?:prs?|pull requests?|mrs|merge requests?)\b`), false},
	{Commits, pattern(asksFor + `commits?\b|\bwhat (?:did|have) (?:i|we) commit(?:ted)?\b`), false},
	{Issues, pattern(asksFor + `(?:github )?(?:issues|tickets)\b`), true},
	{Tools, pattern(asksFor + `(?:tools|commands)\b`), true},
	{Last, pattern(`\bwhen (?:did|was|have) (?:i|we) last\b|\b(?:when was )?the last time\b|\b(?:my|the) (?:last|latest|most recent) (?:session|thing)\b|\bwhere (?:did i leave off|was i)\b|\bmost recently\b|\blast (?:edited|changed|touched|modified)\b`), true},
}

var (
	fixing = pattern(`(?:,? and |\b)(?:what|who|how (?:did|do|can) \w+|how (?:was|to)) (?:(?:it|this|that) )?(?:fix(?:ed|es)?|solved?|resolved?|g[eo]t (?:rid of|past|around))\b(?: (?:it|this|that)\b)?` +
		`|\bwhat was the (?:fix|solution|workaround)(?: for| to)?\b`)
	thisError = pattern(`\b(?:this|that|the following|the same|the) (?:error|exception|failure|problem)(?: message)?\b`)
	lastly    = pattern(`\b(?:i|we) last\b|\b(?:on|do|did) last\W*$`)
	trailing  = pattern(`\blast\W*$`)
	hadIssues = pattern(`\b(?:i|we) (?:have|had|hit|face|faced|see|seen|encounter|encountered|r[au]n into)\b`)
	usesModel = pattern(`\b(?:us(?:e|ed|ing)|costs?|spen[dt])\b`)
)

// takeFix reports whether the question asks what fixed an error. The error's text often comes between its two halves.
func (s *sentence) takeFix() bool {
	pasted := &sentence{text: s.pasted}
	asked := s.take(fixing(), nil) || pasted.take(fixing(), nil)
	s.pasted = pasted.text
	if len(s.quoted) > 0 || s.pasted != "" || asked {
		return s.take(thisError(), nil) || asked
	}
	return asked
}

func (q *Question) takeIntent(s *sentence, fix bool) {
	if q.Intent = Related; fix {
		q.Intent = Fix
		return
	}
	whole := s.text
	for _, a := range askings {
		switch {
		case a.everyday && !q.Personal && q.File == "",
			a.intent == Issues && hadIssues().MatchString(whole),
			a.intent == Models && !usesModel().MatchString(whole):
		case s.take(a.words(), nil):
			q.Intent = a.intent
		}
		if q.Intent != Related {
			break
		}
	}
	switch {
	case q.Intent == Related && lastly().MatchString(whole):
		s.take(trailing(), nil)
		q.Intent = Last
	case q.Intent == FilesEdited && reading().MatchString(whole):
		q.Intent = FilesRead
	}
	q.Made = q.Intent == Commits || slices.Contains([]Intent{PullRequests, Issues}, q.Intent) && making().MatchString(whole)
	if q.Intent != Related || q.File != "" || q.Ref != nil {
		for s.take(framing(), nil) || s.take(predicate(), nil) {
		}
	}
}

// settleIntent makes a question with nothing to look for by meaning one about the facts.
func (q *Question) settleIntent() {
	if (q.Intent == Related || q.Intent == Fix) && (q.Topic == "" || q.File != "" || q.Ref != nil) {
		q.Intent = Work
	}
}
