package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestColumnsAreToScale(t *testing.T) {
	c := columns("By day", []point{{Value: 7.4, Detail: "<b>"}, {Value: 2}, {}}, scaleDollars)
	assert.Equal(t, []string{"$8", "$4", "$0"}, c.Ticks)
	assert.Regexp(t, `&lt;b&gt;.*y="7.5%" \S+ height="92.5%".*y="75%" \S+ height="25%".*y="100%" \S+ height="0%"`, c.SVG)
	assert.Equal(t, []string{"$0.30", "$0.15", "$0"}, columns("", []point{{Value: 0.27}}, scaleDollars).Ticks)
	assert.Nil(t, columns("", []point{{}, {}}, scaleDollars))
}

func TestAnUnknownPointIsNotDrawnAsZero(t *testing.T) {
	svg := string(columns("", []point{{Value: 2}, {Unknown: true}}, figure).SVG)
	assert.Regexp(t, `<rect class="unknown" [^>]*height="100%"`, svg)
	assert.NotContains(t, svg, `height="0%"`)
}
