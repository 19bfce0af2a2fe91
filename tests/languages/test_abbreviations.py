"""A sentence goes on after an abbreviation of its language. The sentences are model-written."""

import pytest

import summkit

LEAD = summkit.load("lead")


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("es", "El Ilmo. Ayuntamiento y la Excma. Diputación firmaron."),
        ("es", "Las Sras. Ruiz, el Rvdo. Gómez y la Profa. Marín llegaron."),
        ("es", "El Tte. Cnel. Díaz pagó aprox. 300 euros."),
        ("es", "Lo dijo el Mtro. Luna en el Depto. Comercial."),
        ("pt", "A Exma. Câmara ouviu a Profa. Lima."),
        ("fr", "Le Prof. Martin est venu."),
        ("de", "Die Abt. Verkauf zahlt inkl. Steuern zehn Euro."),
        ("it", "La sez. Lavoro ha deciso."),
        ("da", "Det gælder f.eks. Anna og hr. Jensen."),
        ("ca", "La Sra. Puig viu a l'Avda. Diagonal."),
    ],
)
def test_an_abbreviation_ends_no_sentence(language, sentence):
    found = LEAD.summarize(f"{sentence} {sentence}", sentences=9, language=language).sentences
    assert {each.text for each in found} == {sentence}


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("es", ["Tuvimos que llamar.", "Pedro no vino."]),
        ("es", ["Hablamos con Marta.", "Pedro no vino."]),
        ("fr", ["Il habite à Bordeaux.", "Pierre est parti."]),
        ("de", ["Das ist ein Verb.", "Peter kam nicht."]),
    ],
)
def test_a_word_that_only_ends_like_one_does(language, sentences):
    found = LEAD.summarize(" ".join(sentences), sentences=9, language=language).sentences
    assert [each.text for each in found] == sentences
