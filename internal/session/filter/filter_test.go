package filter

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

var example = Fields{Since: "7d", Until: "1d", Tz: "UTC", Repo: "acme/shop", Branch: "main", Agent: "codex"}

func TestApplyReplacesOnlyTheFilter(t *testing.T) {
	r := Apply(example, &chroniclev1.SearchRequest{Query: "refund", Repo: "other"})
	assert.Equal(t, []string{"refund", "7d", "1d", "UTC", "acme/shop", "main", "codex"},
		[]string{r.GetQuery(), r.GetSince(), r.GetUntil(), r.GetTz(), r.GetRepo(), r.GetBranch(), r.GetAgent()})
	assert.Empty(t, Apply(Fields{}, r).GetRepo())
}

func TestEveryFieldHasAName(t *testing.T) {
	assert.Len(t, example.byName(), reflect.TypeFor[Fields]().NumField())
}

func TestARequestWithARepoFilterHasEveryField(t *testing.T) {
	checked := 0
	protoregistry.GlobalTypes.RangeMessages(func(kind protoreflect.MessageType) bool {
		if message := kind.Descriptor(); message.ParentFile().Package() == "chronicle.v1" && message.Fields().ByName("repo") != nil {
			checked++
			if request, ok := kind.New().Interface().(Request); assert.True(t, ok, message.Name()) {
				assert.Equal(t, example, Of(Apply(example, request)), message.Name())
			}
		}
		return true
	})
	assert.Greater(t, checked, 10)
}
