package period

import "time"

// Week is the length of a week in UTC.
const Week = 7 * 24 * time.Hour

// WeekOf returns the start of the week that a time is in: Monday at 00:00 UTC.
func WeekOf(t time.Time) time.Time {
	return t.UTC().Truncate(Week) // the zero time is a Monday
}
