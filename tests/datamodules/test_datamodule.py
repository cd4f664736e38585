from datamodules.datamodule import CorpusDataModule


def test_each_document_validates_in_exactly_one_fold():
    whole = CorpusDataModule("sample")
    pool = sorted(d.id for split in ("train", "val") for d in whole.documents(split))
    folds = [CorpusDataModule("sample", folds=5, fold=fold) for fold in range(5)]
    assert sorted(d.id for fold in folds for d in fold.documents("val")) == pool
    for fold in folds:
        assert sorted(d.id for split in ("train", "val") for d in fold.documents(split)) == pool
        assert fold.documents("test") == whole.documents("test")
