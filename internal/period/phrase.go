package period

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The patterns of English phrases for a time. They are in lower case.
const (
	month   = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	weekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	count   = `(?:\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:a )?couple(?: of)?|(?:a )?few)`
	unit    = `(?:minute|hour|day|week|fortnight|month|quarter|year)`
	ordinal = `\d\d?(?:st|nd|rd|th)?`
	year    = `(?:19|20)\d\d`

	// Plain matches a phrase that names a stretch of time wherever it stands, and dated only after a preposition.
	Plain = `(?:the )?day before yesterday|(?:today|yesterday|(?:(?:last|this) )?` + weekday + `)(?: (?:morning|afternoon|evening|night))?|this (?:morning|afternoon|evening)|tonight|last night|` +
		`(?:this|last|the previous) (?:weekend|week|month|quarter|year)|the weekend|` + count + ` ` + unit + `s? ago`
	dated = `(?:(?:` + weekday + `|mon|tue|wed|thu|fri|sat|sun),? )?(?:(?:the )?` + ordinal + ` (?:of )?` + month + `|` + month + ` ` + ordinal + `\b)(?:,? ?` + year + `)?|` +
		`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:last )?` + month + `(?:,? ` + year + `)?|` + year
	// Stretch matches either kind as one group, for Resolve.
	Stretch = `(` + dated + `|` + Plain + `)\b`
	// Rolling matches a time up to now, such as "the past 5 days", with the groups that RollBack takes.
	Rolling = `(?:(?:the |this )?(?:last|past|previous) (` + count + `) ?(` + unit + `|h|d)s?|(?:the last|(?:the |this )?past) (` + unit + `)\b( of\b)?|(most )?recently|lately)`
)

// recently is how many days "recently" is taken to mean.
const recently = 14

// RollBack returns the start of what Rolling matched. It reports false for "the last week of" and "most recently".
func RollBack(groups []string, now time.Time) (time.Time, bool) {
	if size := groups[2] + groups[3]; size != "" {
		return shift(now, -number(cmp.Or(groups[1], "1")), size), groups[4] == ""
	}
	return now.AddDate(0, 0, -recently), groups[5] == ""
}

// Resolve returns the stretch of time that a match of Stretch names: the latest one that has begun, if it could
// name several. The stretch is zero for numbers that are no date, such as a version.
func Resolve(phrase string, now time.Time) (start, end time.Time, err error) {
	phrase = strings.ToLower(phrase)
	words := strings.Fields(phrase)
	first, last, today := words[0], words[len(words)-1], startOf(now, "day")
	switch {
	case strings.Contains(phrase, "before yesterday"):
		start = today.AddDate(0, 0, -2)
	case last == "ago":
		size := strings.TrimSuffix(words[len(words)-2], "s")
		n := number(strings.Join(words[:len(words)-2], " "))
		if size == "minute" || size == "hour" {
			return shift(now, -n, size).Add(-time.Hour), shift(now, -n, size).Add(time.Hour), nil
		}
		if start = startOf(shift(now, -n, size), size); strings.Contains(phrase, "few") {
			return shift(start, -n, size), shift(start, n, size), nil
		}
		return start, shift(start, 1, size), nil
	case strings.ContainsAny(phrase, "0123456789") || monthOf(last) != 0:
		return calendar(phrase, now)
	case last == "weekend":
		if start = startOf(now, "week").AddDate(0, 0, 5); start.After(now) || first == "last" {
			start = start.AddDate(0, 0, -7)
		}
		return start, start.AddDate(0, 0, 2), nil
	case slices.Contains([]string{"week", "month", "quarter", "year"}, last):
		if start = startOf(now, last); first != "this" {
			start = shift(start, -1, last)
		}
		return start, shift(start, 1, last), nil
	case phrase == "last night":
		return today.Add(-6 * time.Hour), today.Add(6 * time.Hour), nil
	case first == "yesterday":
		start = today.AddDate(0, 0, -1)
	default:
		// As for --since, a weekday is before today unless it is called "this".
		start = today
		for back := range 8 {
			if day := today.AddDate(0, 0, -back); (back > 0 || first == "this") && strings.Contains(phrase, strings.ToLower(day.Weekday().String())) {
				start = day
				break
			}
		}
	}
	return start, start.AddDate(0, 0, 1), nil
}

var dateParts = regexp.MustCompile(`[a-z]+|\d+`)

// calendar resolves a date, a month or a year.
func calendar(phrase string, now time.Time) (start, end time.Time, err error) {
	var y, d int
	var m time.Month
	var small []int
	parts := dateParts.FindAllString(phrase, -1)
	for _, part := range parts {
		if n, err := strconv.Atoi(part); err != nil {
			m = cmp.Or(m, monthOf(part))
		} else if len(part) == 4 {
			y = n
		} else {
			small = append(small, n)
		}
	}
	switch {
	case len(small) > 2 || len(small) == 2 && y < 1900:
		return start, end, nil
	case len(small) == 2 && (len(parts[0]) == 4 || small[1] > 12 || small[0] == small[1]):
		m, d = time.Month(small[0]), small[1]
	case len(small) == 2 && small[0] > 12:
		m, d = time.Month(small[1]), small[0]
	case len(small) == 2:
		return start, end, fmt.Errorf("%q could have the day or the month first; write it as year-month-day, such as 2026-03-01", phrase)
	case len(small) == 1:
		d = small[0]
	}
	at := func(y int) time.Time { return time.Date(y, max(m, 1), max(d, 1), 0, 0, 0, 0, now.Location()) }
	if y == 0 {
		if y = now.Year(); at(y).After(now) || parts[0] == "last" && m == now.Month() {
			y--
		}
	}
	switch start = at(y); {
	case len(small) > 0 && (start.Day() != d || start.Month() != m):
		return start, end, fmt.Errorf("%q is not a date", phrase)
	case d != 0:
		return start, start.AddDate(0, 0, 1), nil
	case m != 0:
		return start, start.AddDate(0, 1, 0), nil
	}
	return start, start.AddDate(1, 0, 0), nil
}

func monthOf(word string) time.Month {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), word) {
			return m
		}
	}
	return 0
}

func number(words string) int {
	words = strings.ToLower(words)
	n, _ := strconv.Atoi(words) // zero for words
	switch {
	case strings.Contains(words, "couple"):
		return 2
	case strings.Contains(words, "few"):
		return 3
	}
	return max(1, n, 1+slices.Index(strings.Fields("one two three four five six seven eight nine ten eleven twelve"), words))
}

func shift(t time.Time, n int, unit string) time.Time {
	switch strings.ToLower(unit) {
	case "minute":
		return t.Add(time.Duration(n) * time.Minute)
	case "hour", "h":
		return t.Add(time.Duration(n) * time.Hour)
	case "day", "d":
		return t.AddDate(0, 0, n)
	case "week":
		return t.AddDate(0, 0, 7*n)
	case "fortnight":
		return t.AddDate(0, 0, 14*n)
	case "quarter":
		n *= 3
	case "year":
		n *= 12
	}
	// A month before 31 March is the end of February, and not 3 March.
	moved := t.AddDate(0, n, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// startOf returns the start of the unit that t is in. Weeks start on Monday.
func startOf(t time.Time, unit string) time.Time {
	y, m, d := t.Date()
	switch unit {
	case "week", "fortnight":
		d -= (int(t.Weekday()) + 6) % 7
	case "month":
		d = 1
	case "quarter":
		m, d = m-(m-1)%3, 1
	case "year":
		m, d = 1, 1
	}
	return time.Date(y, m, d, 0, 0, 0, 0, t.Location())
}
