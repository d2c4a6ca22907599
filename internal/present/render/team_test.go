package render

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestTeamCSVKeepsFormulasAsTextAndUnknownsEmpty(t *testing.T) {
	report := &chroniclev1.GetTeamReportResponse{}
	require.NoError(t, protojson.Unmarshal([]byte(`{"by": "model", "minimumPeople": 5,
		"rows": [
			{"key": "=cmd()", "usage": {"inputTokens": 7}, "cost": {"turnCount": 5, "unpricedCalls": 5}},
			{"cost": {"turnCount": 6}, "turnsWithoutUsage": 6}
		],
		"weeks": [{"startTime": "2026-09-07T00:00:00Z", "withheld": "WITHHELD_TOO_FEW"}]}`), report))
	var out strings.Builder
	Printer{Out: &out}.TeamCSV(report)
	assert.Equal(t, []string{
		"model,'=cmd(),,5,7,,,,,,,0,5,0,",
		"model,(the rest),,6,,,,,,,,0,0,6,",
		"week,2026-09-07,,,,,,,,,,,,,withheld: fewer than 5 were active",
	}, strings.Split(strings.TrimSpace(out.String()), "\n")[1:])
}
