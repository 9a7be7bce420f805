; Installs for one user, so it needs no administrator. `pack.py` defines BUNDLE, OUTPUT and VERSION.
!include FileFunc.nsh
!include MUI2.nsh

!define NAME "Network Playground"
!define PROGRAM "$INSTDIR\${NAME}.exe"
!define CLASSES "Software\Classes"
!define KIND "NetworkPlayground"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${KIND}"

Name "${NAME}"
OutFile "${OUTPUT}"
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma
InstallDir "$LOCALAPPDATA\Programs\${NAME}"

!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you, and adds it to the Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows does not let a running program be written to.
!macro WaitUntilClosed
    ${Do}
        ${IfNot} ${FileExists} "${PROGRAM}"
            ${Break}
        ${EndIf}
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Close ${NAME} first." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro ForgetExtension EXTENSION
    ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
    ${If} $0 == "${KIND}"
        DeleteRegKey HKCU "${CLASSES}\${EXTENSION}"
    ${EndIf}
!macroend

Section
    !insertmacro WaitUntilClosed
    ${If} ${FileExists} "${PROGRAM}"
        RMDir /r "$INSTDIR\_internal" ; An older version's libraries must not mix with these.
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    SetOutPath "$DOCUMENTS" ; The shortcut starts there.
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

    WriteRegStr HKCU "${CLASSES}\.playground" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\.lesson" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\${KIND}" "" "${NAME} file"
    WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM},0"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Work that was saved beside the program stays.
Section Uninstall
    !insertmacro WaitUntilClosed
    RMDir /r "$INSTDIR\_internal"
    Delete "${PROGRAM}"
    Delete "$INSTDIR\playground.exe"
    Delete "$INSTDIR\NOTICES.txt"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\${NAME}.lnk"
    !insertmacro ForgetExtension .playground
    !insertmacro ForgetExtension .lesson
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
