package period

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// now is a Monday, the day after the clocks went forward in Berlin.
var now = time.Date(2026, time.March, 30, 10, 0, 0, 0, time.UTC)

func TestParse(t *testing.T) {
	for since, want := range map[string]string{
		"today": "2026-03-30T00:00:00+02:00", " Yesterday ": "2026-03-29T00:00:00+01:00", "fri": "2026-03-27T00:00:00+01:00",
		"last monday": "2026-03-23T00:00:00+01:00", "48h": "2026-03-28T11:00:00+01:00", "2 days ago": "2026-03-28T12:00:00+01:00",
		"90m": "2026-03-30T10:30:00+02:00", "1w": "2026-03-23T12:00:00+01:00", "2026-3-1": "2026-03-01T00:00:00+01:00",
		"2026/03/01": "2026-03-01T00:00:00+01:00", "March 1, 2026": "2026-03-01T00:00:00+01:00", "2026-03-01 09:30": "2026-03-01T09:30:00+01:00",
		"Feb 13": "2026-02-13T00:00:00+01:00", "Fri 13 Feb": "2026-02-13T00:00:00+01:00", "Friday, 13th of February": "2026-02-13T00:00:00+01:00",
		"Fri 13 Feb 14:05": "2026-02-13T14:05:00+01:00", "yesterday 12:06": "2026-03-29T12:06:00+02:00", "Dec 24": "2025-12-24T00:00:00+01:00",
		"last week": "2026-03-23T00:00:00+01:00", "This Month": "2026-03-01T00:00:00+01:00", "february": "2026-02-01T00:00:00+01:00",
		"past two weeks": "2026-03-16T12:00:00+01:00", "25/03/2026": "2026-03-25T00:00:00+01:00", "Wed 24 Dec 2025": "2025-12-24T00:00:00+01:00",
		"2026-03-01t09:30:00.25z": "2026-03-01T09:30:00.25Z",
	} {
		p, err := Parse(&chroniclev1.GetStatsRequest{Since: since, Tz: "Europe/Berlin"}, now)
		require.NoError(t, err, since)
		assert.Equal(t, want, p.Since.Format(time.RFC3339Nano), since)
		assert.Zero(t, p.Until)
	}
}

func TestErrorsNameTheFault(t *testing.T) {
	for fault, request := range map[string]*chroniclev1.GetStatsRequest{
		`zone "Mars/Olympus"`:    {Tz: "Mars/Olympus"},
		`zone "Local"`:           {Tz: "Local"},
		`until: "soon"`:          {Until: "soon"},
		"day or the month first": {Since: "01/03/2026"},
		"is not a date":          {Since: "Feb 30"},
		"is not a time":          {Since: "the last week of"},
		"the period is empty":    {Since: "today", Until: "yesterday"},
	} {
		_, err := Parse(request, now)
		assert.ErrorContains(t, err, fault)
	}
}

func TestOrLast(t *testing.T) {
	until := now.AddDate(0, 0, -7)
	assert.Equal(t, Period{Since: now.Add(-time.Hour)}, Period{}.OrLast(time.Hour, now))
	assert.Equal(t, until.Add(-time.Hour), Period{Until: until}.OrLast(time.Hour, now).Since)
	assert.Equal(t, until, Period{Since: until}.OrLast(time.Hour, now).Since)
}

func TestZoneByOffset(t *testing.T) {
	zone, err := Zone("-03:30")
	require.NoError(t, err)
	assert.Equal(t, "06:30", now.In(zone).Format("15:04"))
}

func TestAPeriodThatHasBegunEndsSoonAfterNow(t *testing.T) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	assert.Equal(t, now.Add(clockError), Period{Since: now.Add(-time.Hour)}.UpToNow(now).Until)
	for _, p := range []Period{{}, {Since: now.AddDate(1, 0, 0)}, {Since: now, Until: now.AddDate(2, 0, 0)}} {
		assert.Equal(t, p, p.UpToNow(now))
	}
}
