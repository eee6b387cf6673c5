package svm_test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/mutate"
	"github.com/svmgpu/svmgpu/svm"
)

// libsvmCases are those of testdata/record_libsvm.py, each named for its type.
var libsvmCases = []svm.Options{
	{Type: svm.CSVC, C: 4, ClassWeights: map[string]float64{"7": 2}, GammaRule: svm.GammaAuto},
	{Type: svm.NuSVC, Nu: 0.5, Kernel: svm.Poly, Degree: 2, Coef0: 1, GammaRule: svm.GammaAuto},
	{Type: svm.OneClass, Nu: 0.3, GammaRule: svm.GammaAuto},
	{Type: svm.EpsilonSVR, C: 2, Epsilon: new(0.2), Kernel: svm.Sigmoid, Gamma: 0.05},
	{Type: svm.NuSVR, C: 2, Nu: 0.4, Kernel: svm.Linear},
}

func recorded(t testing.TB, kind svm.Type, suffix string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/libsvm/" + kind.String() + suffix)
	require.NoError(t, err)
	return string(text)
}

func recordedSet(t *testing.T, kind svm.Type, suffix string) *dataset.Set {
	t.Helper()
	name := "classes"
	if kind.IsRegressor() {
		name = "targets"
	}
	set, err := dataset.Read(t.Context(), "testdata/libsvm/"+name+suffix, dataset.ReadOptions{})
	require.NoError(t, err)
	return set
}

func numbers(t *testing.T, words []string) (values []float64) {
	t.Helper()
	for _, word := range words {
		value, err := strconv.ParseFloat(word, 64)
		require.NoError(t, err)
		values = append(values, value)
	}
	return values
}

// requireLIBSVMsAnswers checks a model against svm-predict's output.
func requireLIBSVMsAnswers(t *testing.T, model *svm.Model) {
	t.Helper()
	kind := model.Options().Type
	p, err := model.Predict(t.Context(), recordedSet(t, kind, ".test").X)
	require.NoError(t, err)
	got := make([]string, p.Rows())
	for row := range got {
		got[row] = p.Label(row)
	}
	require.InDeltaSlice(t, numbers(t, strings.Fields(recorded(t, kind, ".answers"))), numbers(t, got), 1e-4)
}

func export(t *testing.T, model *svm.Model) []byte {
	t.Helper()
	var text bytes.Buffer
	require.NoError(t, model.WriteLIBSVM(&text))
	return text.Bytes()
}

func mustRead(t *testing.T, data []byte) *svm.Model {
	t.Helper()
	model, err := read(data)
	require.NoError(t, err)
	return model
}

func TestEveryTypeFitsAsLIBSVMDoes(t *testing.T) {
	for _, o := range libsvmCases {
		t.Run(o.Type.String(), func(t *testing.T) {
			o.Tol = 1e-6
			model, _ := fit(t, recordedSet(t, o.Type, ".train"), o)
			requireLIBSVMsAnswers(t, model)

			theirs, x := mustRead(t, []byte(recorded(t, o.Type, ".libsvm"))), recordedSet(t, o.Type, ".test").X
			want, got := outputs(t, theirs, x), outputs(t, model, x)
			if o.Type.IsClassifier() { // LIBSVM has the classes as 7, -2, 3.
				for row := range slices.Chunk(want, 3) {
					row[0], row[1], row[2] = row[2], -row[0], -row[1]
				}
			}
			require.InDeltaSlice(t, want, got, 1e-4)
			vectors, _ := theirs.SupportVectors().Dims()
			require.Len(t, model.SupportIndices(), vectors)
		})
	}
}

func TestLIBSVMModelsPredictAsInLIBSVM(t *testing.T) {
	for _, o := range libsvmCases {
		t.Run(o.Type.String(), func(t *testing.T) {
			// Saving it in our own format must lose nothing.
			model := mustRead(t, marshal(t, mustRead(t, []byte(recorded(t, o.Type, ".libsvm")))))
			requireLIBSVMsAnswers(t, model)
			if o.Type.IsRegressor() {
				return
			}
			p, err := model.Probabilities(t.Context(), recordedSet(t, o.Type, ".test").X)
			require.NoError(t, err)
			for row, line := range slices.Collect(strings.Lines(recorded(t, o.Type, ".probabilities")))[1:] {
				words := strings.Fields(line)
				want := numbers(t, words[1:])
				if o.Type == svm.OneClass { // LIBSVM has the inliers first.
					slices.Reverse(want)
				}
				require.Equal(t, words[0], p.Label(row))
				require.InDeltaSlice(t, want, p.Probabilities.Row(row, nil).Value, 1e-5)
			}
		})
	}
}

func TestExportWritesWhatLIBSVMWrote(t *testing.T) {
	for _, o := range libsvmCases {
		lines := slices.Collect(strings.Lines(recorded(t, o.Type, ".libsvm")))
		text := strings.Join(slices.DeleteFunc(lines, func(line string) bool {
			return o.Type.IsRegressor() && strings.HasPrefix(line, "probA")
		}), "")
		text = regexp.MustCompile(` \d+:-?0 `).ReplaceAllString(text, " ") // Ours has no zeros.
		words := strings.NewReplacer(":", " ", "\n", " ; ")
		want, got := strings.Fields(words.Replace(text)), strings.Fields(words.Replace(string(export(t, mustRead(t, []byte(text))))))
		require.Len(t, got, len(want), o.Type)
		for k := range want {
			if want[k] != got[k] {
				require.Equal(t, numbers(t, want[k:k+1]), numbers(t, got[k:k+1]), o.Type)
			}
		}
	}
}

func TestExportKeepsPredictions(t *testing.T) {
	everyType(t, func(t *testing.T, set *dataset.Set, o svm.Options) {
		o.Probability, o.ScaleTarget = o.Type.IsClassifier(), o.Type.IsRegressor()
		model, _ := fit(t, set, o)
		exported := mustRead(t, export(t, model))
		require.InDeltaSlice(t, outputs(t, model, set.X), outputs(t, exported, set.X), 1e-3)
		if o.Probability {
			require.InDeltaSlice(t, probabilities(t, model, set.X).Probabilities.Data, probabilities(t, exported, set.X).Probabilities.Data, 1e-3)
		}
	})
}

func TestExportRefusesWhatItWouldLose(t *testing.T) {
	for want, c := range map[string]struct {
		label   string
		scaling dataset.Scaling
	}{
		"standard scaling": {"2", dataset.Standard},
		`"cat" is not one`: {"cat", dataset.None},
		`"1.5" is not one`: {"1.5", dataset.None},
		`"3e9" is not one`: {"3e9", dataset.None},
	} {
		model, _ := fit(t, labelled(column(0, 1), "1", c.label), svm.Options{Scaling: c.scaling})
		var text bytes.Buffer
		require.ErrorContains(t, model.WriteLIBSVM(&text), want)
		require.Zero(t, text.Len())
	}
}

func TestTiedVotesFollowTheLIBSVMFilesOrder(t *testing.T) {
	model := mustRead(t, []byte("svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 0\nrho -1 1 -1\nlabel 9 1 5\nnr_sv 0 0 0\nSV\n"))
	require.Equal(t, "9", decide(t, model, column(1)).Label(0))
}

func TestBrokenLIBSVMModelsAreRefused(t *testing.T) {
	const text = "svm_type c_svc\nkernel_type rbf\ngamma 1\nnr_class 2\ntotal_sv 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\nSV\n1 1:1 2:1\n-1 1:25\n"
	for size := len("svm_type"); size < len(text); size++ {
		_, err := read([]byte(text[:size]))
		require.ErrorContains(t, err, "LIBSVM model", "%d bytes", size)
	}
	for _, c := range [][3]string{
		{"c_svc", "svc", "unknown type"},
		{"gamma 1", "gamma nan", "not a finite number"},
		{"gamma 1", "gamma -1", "gamma must be positive"},
		{"gamma 1", "gamma 1\nscale 2", `"scale" is unknown`},
		{"nr_class 2", "nr_class 2000000000", "label has 2 values"},
		{"label 1 -1", "label 1 1", "different classes"},
		{"rho 0", "rho 0\nprobA 1", "probB has 0 values"},
		{"nr_sv 1 1", "nr_sv 1 2", "disagree"},
		{"2:1", "2=1", "not index:value"},
		{"1:1 2:1", "2:1 1:1", "out of order"},
	} {
		_, err := read([]byte(strings.Replace(text, c[0], c[1], 1)))
		require.ErrorContains(t, err, c[2])
	}
}

func FuzzReadLIBSVM(f *testing.F) {
	for _, o := range libsvmCases {
		for _, mutant := range mutate.Mutants(recorded(f, o.Type, ".libsvm"), 80) {
			f.Add(mutant)
		}
	}
	x := blobs(4, 2).X
	f.Fuzz(func(t *testing.T, text string) {
		model, err := read([]byte(text))
		if err != nil {
			return
		}
		mustRead(t, marshal(t, model))
		if p, err := model.Predict(t.Context(), x); err == nil {
			require.Equal(t, 4, p.Rows())
		}
	})
}
