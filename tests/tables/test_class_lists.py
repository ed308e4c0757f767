"""Class lists as learning systems and registrars write them. All the people are samples."""

import pytest

from examgen.errors import ExamgenError
from examgen.tables.hints import Hints
from examgen.tables.roster import read_roster


def people(path, **hints):
    return [(student.id, student.name) for student in read_roster(path, Hints(**hints)).students]


@pytest.mark.parametrize(
    "text",
    [
        "OrgDefinedId,Username,Last Name,First Name,Q Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
        "#00731,#mroe,Roe,Mia,8,#",
        "Last Name\tFirst Name\tUsername\tStudent ID\tQ [Total Pts: 10 Score] |123456\nRoe\tMia\tmroe\t00731\t8",
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen\nMia,Roe,00731,m@example.org,A",
        "Matrikelnummer;Name;Vorname;E-Mail\n00731;Roe;Mia;m@example.org",
        "Matr.-Nr.;Name;Vorname\n00731;Mia Roe;Mia",
        "REGISTRATION_NUMBER;FAMILY_NAME_OF_STUDENT;FIRST_NAME_OF_STUDENT;GRADE\n00731;Roe;Mia;",
        "registration;name;id\n00731;Mia Roe;roe_mia",
        "NOM;PRENOM;N° étudiant;Courriel\nRoe;Mia;00731;m@example.org",
        "Nom de famille,Prénom,Numéro d’identification,Adresse de courriel\nRoe,Mia,00731,m@example.org",
        "Nombre,Apellido(s),Número de ID,Dirección de correo\nMia,Roe,00731,m@example.org",
        "Nº Aluno;Nome\n00731;Mia Roe",
        "Matricola,Cognome,Nome\n00731,Roe,Mia",
        "Nazwisko;Imię;Nr albumu\nRoe;Mia;00731",
        "學號,姓名,系級\n00731,Mia Roe,一",
        "作业\n学号/工号,学生姓名,院系\n00731,Mia Roe,计算机",
        "学号,姓名,准考证号\n00731,Mia Roe,555001",
        "学号 Student ID,姓名（Name）\n00731,Mia Roe",
        "序号,学号,姓名,成绩,\n,,,平时,期末\n1,00731,Mia Roe,,\n2,,,,\n共 1 人,,,,\n,任课教师签字：,,日期：,",
        "学号,姓名,备注\nStudent No.,Name,Remarks\n00731,Mia Roe,\n教师签名：______,系主任签名：______,\n合计,1,",
        "学号,姓名\n00731,Mia Roe\n任课教师签字,教研室主任签字\n应到 1 人,实到 1 人\n,系主任（签字）\n,年 月 日",
        "学号,学生信息,\n,姓名,性别\n00731,Mia Roe,女",
        "Last Name,First Name,Username\nRoe,Mia,00731\nPoe_PreviewUser,Tom,tpoe_previewuser",
        "id,name\n00731,Mia Roe\nTotal,1\nPrinted on 4 January,",
    ],
)
def test_layouts(saved, text):
    assert people(saved(text)) == [("00731", "Mia Roe")]


def test_a_name_in_three_columns(saved):
    dutch = "Studentnummer,Voornaam,Tussenvoegsel,Achternaam\n1,Mia,van,Roe\n2,Tom,,Poe"
    assert people(saved(dutch)) == [("1", "Mia van Roe"), ("2", "Tom Poe")]


def test_blocks_side_by_side(saved):
    text = "序号,学号,姓名,序号,学号,姓名\n1,01,样一,3,03,样三\n2,02,样二,4,,"
    assert people(saved(text)) == [("01", "样一"), ("02", "样二"), ("03", "样三")]


def test_students_who_resemble_a_footer_are_kept(saved):
    assert people(saved("id,name\npage,Sample Page\ntotal1,\ns 1,Note")) == [
        ("page", "Sample Page"),
        ("total1", ""),
        ("s 1", "Note"),
    ]
    with pytest.raises(ExamgenError, match="'Page Sample' has no id"):
        people(saved("id,name\n1,A\n,Page Sample"))


def test_what_was_read_is_said(saved):
    text = "Last Name,First Name,Username,Student ID\nMüller,Jürgen,jm,7001\nPoe,Tom,tpoe,\nSignature:,,,"
    assert read_roster(saved(text, encoding="cp1252")).notes == [
        "Read 2 students in table.csv: ids from 'Student ID' (1) and 'Username' (1), names from 'First Name' and "
        "'Last Name'. The encoding was taken for windows-1252: if 'Jürgen Müller' looks wrong, give --encoding.",
        "Passed over, as no student: row 4 (Signature:).",
    ]


@pytest.mark.parametrize("header", ["Kennziffer,Name,E-Mail", "Matrikelnummer,Name,ID-Nummer"])
def test_two_columns_that_could_be_the_id(saved, header):
    path = saved(f"{header}\n4711001,A,a@example.org\n4711002,B,b@example.org")
    title = header.split(",")[0]
    with pytest.raises(ExamgenError, match=f"could be in .*{title}.*--id-column"):
        people(path)
    assert people(path, id_column=title) == people(path, earlier={"id_column": title})
    assert people(path, id_column=title) == [("4711001", "A"), ("4711002", "B")]
    assert people(path, enrolled={"a@example.org"})[1] == ("b@example.org", "B")


def test_named_columns(saved):
    path = saved("Title\nKürzel;Wer;Telefon\nab1;Mia Roe;5550001")
    assert people(path, id_column="kurzel", name_column="Wer") == [("ab1", "Mia Roe")]
    with pytest.raises(ExamgenError, match=r"--id-column names.*Did you mean 'Kürzel'"):
        people(path, id_column="Kürzl")
    assert people(saved("email,phone\na@example.org,5550001"), earlier={"id_column": "Kürzel"}) == [
        ("a@example.org", "")
    ]
