package embedding

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/testing/modeltest"
)

func realModel(t testing.TB) Model {
	loader := NewLoader(modeltest.Settings(t), nil)
	t.Cleanup(func() { require.NoError(t, loader.Close()) })
	model, err := loader.Model(t.Context())
	modeltest.Require(t, err)
	return model
}

// The figures are from ONNX Runtime and Hugging Face's tokenizers, on the export Xenova/all-MiniLM-L6-v2.
func TestVectorsMatchTheReferenceImplementation(t *testing.T) {
	model := realModel(t)
	for text, want := range map[string][]float32{
		"payments API": {-0.084562, 0.067026, -0.066151, -0.024408, -0.047536},
		"Café naïve: parseRetryAfter(x) 失败了 🙂 costs $5\u200b.": {-0.028803, -0.040785, 0.052676, 0.012442, -0.005468},
		strings.Repeat("the refund was rounded twice, ", 30):   {0.039653, 0.012523, 0.005888, -0.021330, 0.043813},
	} {
		vectors, err := model.Embed(t.Context(), []string{text}, 1)
		require.NoError(t, err)
		require.InDeltaSlice(t, want, append(vectors[0][:4:4], vectors[0][383]), 1e-5, text)
	}
}

func TestQuantisingKeepsSimilarity(t *testing.T) {
	model := realModel(t)
	v, err := model.Embed(t.Context(), []string{"slow database", "the footer is teal", "add an index to the Postgres query"}, 2)
	require.NoError(t, err)
	probe := NewProbe(model, v[0])
	require.InDelta(t, dot(v[0], v[2]), probe.Similarity(Quantise(v[1:])), 0.003)
	require.Zero(t, probe.Similarity(Quantise(nil)))
	require.Zero(t, probe.Similarity([]byte("too short to be a vector")))
}

func BenchmarkEmbed(b *testing.B) {
	model := realModel(b)
	for name, text := range map[string]string{"question": "the slow database", "passage": strings.Repeat("word ", maxTokens)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := model.Embed(b.Context(), []string{text}, 1)
				require.NoError(b, err)
			}
		})
	}
}
